! Loops over mapped data that one thread, or one team, runs.
subroutine bare_loop(a, n)
  integer :: n, i
  real :: a(n)
  ! want serial-kernel -
  !$omp target map(a)
  do i = 1, n
    a(i) = 2 * a(i)
  end do
  !$omp end target
end subroutine

subroutine array_syntax(a, b, c)
  real, allocatable :: a(:,:), b(:,:), c(:,:)
  ! want serial-kernel -
  !$omp target map(from: a) map(to: b, c)
  a = b + c
  !$omp end target
end subroutine

subroutine intrinsic_sum(a, s)
  real :: a(:), s
  ! want serial-kernel -
  !$omp target map(to: a) map(from: s)
  s = sum(a)
  !$omp end target
end subroutine

subroutine one_team(a, n)
  integer :: n, i
  real :: a(n)
  ! want serial-kernel -
  !$omp target parallel do
  do i = 1, n
    a(i) = i
  end do
end subroutine

subroutine shared_out(a, n)
  integer :: n, j
  real :: a(n, n)
  !$omp target teams distribute parallel do
  do j = 1, n
    a(:, j) = 0
  end do
  !$omp target teams loop
  do j = 1, n
    a(j, j) = 1
  end do
end subroutine

subroutine too_short_to_share(v)
  real :: v(3)
  !$omp target map(v)
  v = 2 * v
  !$omp end target
end subroutine
