! Scalars that a kernel writes and the host then reads.
module settings
  real(8) :: tolerance
end module

subroutine search(a, n)
  integer :: n, i
  real :: a(n)
  logical :: Found
  found = .false.
  ! want lost-scalar-write Found
  !$omp target teams distribute parallel do map(to: a)
  do i = 1, n
    if (a(i) < 0) found = .true.
  end do
  if (found) print *, 'negative'
end subroutine

subroutine from_module(a)
  use settings
  real(8) :: a(:)
  ! want lost-scalar-write tolerance
  !$omp target map(to: a)
  tolerance = 1d-6 * a(1)
  !$omp end target
  print *, tolerance
end subroutine

subroutine from_common(a)
  real :: a(2), first, second
  common /pair/ first, second
  ! want lost-scalar-write second
  !$omp target map(to: a)
  second = a(2)
  !$omp end target
  a(1) = second
end subroutine

subroutine complex_value(a)
  real :: a(2)
  complex :: z
  z = 0
  ! want lost-scalar-write z
  !$omp target map(to: a)
  z = cmplx(a(1), a(2))
  !$omp end target
  print *, z
end subroutine

real function function_result(a) result(r)
  real :: a(2)
  r = 0
  ! want lost-scalar-write r
  !$omp target map(to: a)
  r = a(1) + a(2)
  !$omp end target
end function

subroutine host_associated(a)
  real :: a(2), peak
  call inner
contains
  subroutine inner
    ! want lost-scalar-write peak
    !$omp target map(to: a)
    peak = a(1)
    !$omp end target
    print *, peak
  end subroutine
end subroutine

subroutine mapped(a)
  real :: a(2), s, t
  real, allocatable :: u
  allocate(u)
  !$omp target map(to: a) map(from: s)
  s = a(1)
  u = a(2)
  !$omp end target
  !$omp target map(to: a) defaultmap(tofrom: scalar)
  t = a(1)
  !$omp end target
  print *, s, t, u
end subroutine

subroutine scratch_and_counters(a, n)
  integer :: n, i
  real :: a(n), t
  !$omp target map(a)
  t = a(1)
  a(2) = t * t
  !$omp end target
  t = 0
  print *, t
  !$omp target teams distribute parallel do simd
  do i = 1, n
    a(i) = 0
  end do
  print *, (a(i), i = 1, n)
end subroutine

subroutine set_again(a)
  real :: a(2), t, u
  !$omp target map(a)
  t = a(1)
  u = a(2)
  !$omp end target
  call reset(t)
  read *, u
  print *, t, u
contains
  subroutine reset(x)
    real, intent(out) :: x
    x = 0
  end subroutine
end subroutine

! A character variable is mapped tofrom, as an array is.
subroutine graded(grade)
  character, intent(out) :: grade
  character :: letter
  !$omp target
  letter = 'b'
  !$omp end target
  grade = letter
end subroutine
