subroutine step(nx, ny)
  use state
  implicit none
  integer, intent(in) :: nx, ny
  integer :: i, j
  ! want stale-device-read h
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, ny
    do i = 1, nx
      flux(i, j) = 2 * h(i, j - 1)
    end do
  end do
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, ny
    do i = 1, nx
      h(i, j) = flux(i, j) / 2
    end do
  end do
end subroutine

subroutine diagnose(p)
  use state
  implicit none
  real(8), intent(out) :: p(4)
  integer :: i
  !$omp target teams distribute parallel do map(from: p)
  do i = 1, 4
    ! want undefined-device-symbol pressure
    p(i) = pressure(1d0)
  end do
end subroutine
