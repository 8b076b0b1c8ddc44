! The boundary is never sent, and no file compiles pressure for the device.
program shallow_water
  use state
  implicit none
  integer, parameter :: nx = 40, ny = 20
  integer :: t
  real(8) :: p(4)
  call create(nx, ny)
  do t = 1, ny
    h(:, 0) = 5
    call step(nx, ny)
  end do
  !$omp target update from(h)
  if (any(h /= 5)) stop 1
  call diagnose(p)
  print *, p
  call destroy()
end program
