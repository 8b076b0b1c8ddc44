subroutine step(nx, ny)
  use state
  implicit none
  integer, intent(in) :: nx, ny
  integer :: i, j
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, ny
    do i = 1, nx
      flux(i, j) = pressure(h(i, j - 1))
    end do
  end do
  !$omp target teams distribute parallel do collapse(2)
  do j = 1, ny
    do i = 1, nx
      h(i, j) = flux(i, j) / 2
    end do
  end do
end subroutine
