program explicit
  implicit none
  type box
    real(8) :: low, high
  end type
  type(box) :: b
  integer :: n, i
  real(8) :: X(100), scale
  real(8), allocatable :: y(:)
  n = 100
  scale = 2
  b = box(1, 3)
  allocate(y(n))
  !$OMP TARGET TEAMS DISTRIBUTE PARALLEL DO ! explicit
  do i = 1, n
    X(i) = scale * i + b%low
    y(i) = X(i)
  end do

  !$OMP TARGET ! explicit
  do i = 1, n
    y(i) = y(i) * scale
  end do
  !$OMP END TARGET

  print *, X(9), y(9)
end program
