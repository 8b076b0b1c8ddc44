! A correct program whose data is mapped in one file and used in the others.
program shallow_water
  use state
  implicit none
  integer, parameter :: nx = 40, ny = 20
  integer :: t
  call create(nx, ny)
  do t = 1, ny
    h(:, 0) = 5
    !$omp target update to(h(:, 0))
    call step(nx, ny)
  end do
  !$omp target update from(h)
  if (any(h /= 5)) stop 1
  call destroy()
end program
