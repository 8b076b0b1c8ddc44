! Kernels whose teams run sequential code before they fork.
subroutine blocked(a, n)
  integer :: n, i, j
  real :: a(n, n)
  interface
    subroutine prepare(j)
      !$omp declare target
      integer, value :: j
    end subroutine
  end interface
  ! want generic-kernel -
  !$omp target teams distribute
  do j = 1, n
    call prepare(j)
    !$omp parallel do
    do i = 1, n
      a(i, j) = 0
    end do
    !$omp parallel do
    do i = 1, n
      a(i, j) = a(i, j) + 1
    end do
  end do
end subroutine

subroutine nested_directly(a, n)
  integer :: n, i, j
  real :: a(n, n)
  !$omp target teams distribute
  do j = 1, n
    !$omp parallel do
    do i = 1, n
      a(i, j) = 0
    end do
  end do
end subroutine
