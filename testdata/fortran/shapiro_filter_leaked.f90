module filters
  implicit none
contains
  subroutine three_point(n, strength, f, g)
    integer, intent(in) :: n
    real(8), intent(in) :: strength, f(0:n + 1)
    real(8), intent(out) :: g(n)
    real(8) :: wgt(3)
    integer :: i

    wgt(1) = 0.25d0 * strength
    wgt(2) = 1.0d0 - 0.5d0 * strength
    wgt(3) = wgt(1)
    ! want leaked-mapping wgt
    !$omp target enter data map(to: wgt)

    !$omp target teams distribute parallel do map(to: f) map(from: g)
    do i = 1, n
      g(i) = wgt(1) * f(i - 1) + wgt(2) * f(i) + wgt(3) * f(i + 1)
    end do
  end subroutine three_point
end module filters

program shapiro_filter
  use filters
  implicit none
  integer, parameter :: n = 64
  real(8) :: f(0:n + 1), g(n), s
  integer :: i, pass, wrong

  wrong = 0
  do pass = 1, 3
    do i = 0, n + 1
      f(i) = pass * (1 - 2 * mod(i, 2))
    end do
    s = 0.25d0 * pass
    call three_point(n, s, f, g)
    wrong = wrong + count(.not. (abs(g - (1.0d0 - s) * f(1:n)) < 1.0d-12))
  end do
  print *, wrong, 'mismatches'
  if (wrong /= 0) stop 1
end program shapiro_filter
