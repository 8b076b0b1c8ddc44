program scale
  implicit none
  real :: x(1000)
  integer :: i
  x = 1
  !$omp target teams distribute parallel do map(to: x)
  do i = 1, 1000
    x(i) = 2 * x(i)
  end do
  print *, x(1)
end program
