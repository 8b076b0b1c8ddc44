#ifndef DIFFUSIVITY
#define DIFFUSIVITY 0.1_wp
#endif

submodule (solver) explicit_scheme
  implicit none
contains
  module subroutine step(n, u)
    integer, intent(in) :: n
    real(wp), intent(inout) :: u(n)
    real(wp) :: next(n)
    integer :: i

    next = u
    !$omp target teams distribute parallel do map(to: u) map(tofrom: next)
    do i = 2, n - 1
      next(i) = u(i) + DIFFUSIVITY*(u(i - 1) - 2*u(i) + u(i + 1))
    end do
    u = next
  end subroutine

  module function heat(n, u) result(total)
    integer, intent(in) :: n
    real(wp), intent(in) :: u(n)
    real(wp) :: total
    integer :: i

    ! The planted fault: total needs a reduction.
    total = 0
    !$omp target teams distribute parallel do map(to: u) map(tofrom: total)
    do i = 1, n
      total = total + u(i)
    end do
  end function
end submodule
