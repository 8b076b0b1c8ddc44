subroutine scale(a, n, s)
  integer :: n
  real :: a(100), s
  s = sqrt(s)
  !$omp target map(tofrom: a(1:n)) map(to: s)
  a(1) = s * a(1)
  !$omp end target
end subroutine
