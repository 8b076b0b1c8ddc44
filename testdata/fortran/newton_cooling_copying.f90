program newton_cooling
  implicit none
  integer, parameter :: nx = 60, ny = 45, nsteps = 120
  real(8), parameter :: ambient = 20.0d0, hdt = 0.02d0
  real(8), allocatable :: temp(:,:)
  real(8) :: expected
  integer :: i, j, step

  allocate(temp(nx, ny))
  temp = 95.0d0

  do step = 1, nsteps
    ! want transfer-in-loop temp
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, ny
      do i = 1, nx
        temp(i, j) = temp(i, j) - hdt * (temp(i, j) - ambient)
      end do
    end do
  end do

  expected = ambient + 75.0d0 * (1.0d0 - hdt)**nsteps
  print *, 'final temperature', temp(1, 1)
  if (.not. all(abs(temp - expected) < 1.0d-9)) stop 1
  deallocate(temp)
end program newton_cooling
