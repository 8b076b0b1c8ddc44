! What kernels commonly use, none of which may stay opaque.
subroutine everything(a, b, m, z, text, k, mask, items)
  type item
    real :: x(2)
    character(len=4) :: tag
  end type
  real :: a(8), b(8), m(8, 8)
  real, allocatable :: work(:)
  real, pointer :: p(:)
  complex :: z
  character(len=*) :: text
  character(len=:), allocatable :: name
  integer :: k(2)
  logical :: mask(8)
  type(item) :: items(2)
  !$omp target
  a = matmul(m, b) + sum(m, dim=1) + cshift(a, 1) + eoshift(b, 1) + merge(a, b, mask)
  m = reshape(m, [8, 8]) + transpose(m) + spread(a, 1, 8)
  a(1) = dot_product(a, b) + maxval(a, mask) + minval(a) + product(b) + norm2(a) + count(mask)
  a(2) = sqrt(a(1)) + exp(a(2)) + a(3)**k(1) + a(4)**b(1) + mod(a(1), b(1)) + modulo(a(1), b(1)) + sign(a(1), b(2))
  a(3) = nint(a(1)) + floor(a(2)) + atan2(a(1), a(2)) + erf(a(1)) + gamma(a(1)) + exponent(a(1)) + abs(z)
  k = maxloc(m) + findloc(m, 1.0) + shape(m) + lbound(m) + ishft(k(1), 2) + popcnt(k(2)) + iany(k)
  z = conjg(z) * cmplx(z%im, a(1)) / z + sqrt(z)
  k(1) = transfer(a(1), k(1)) + len_trim(text) + index(text, 'x') + scan(text, 'y') + iachar(text(1:1))
  b(1:count(mask)) = pack(a, mask)
  if (any(mask) .and. all(a > 0) .or. text < 'm') text = trim(adjustl(text)) // achar(k(1))
  items(1) = item([1.0, 2.0], 'abcd')
  items%tag = text
  select case (text)
  case ('a':'f')
    stop 1
  case default
    print *, a, z, text, items(1)%x
  end select
  if (associated(p)) nullify(p)
  block
    real, allocatable :: local(:)
    allocate(local(k(1)), stat=k(2))
    local = a
    deallocate(local, stat=k(2))
  end block
  !$omp end target
end subroutine
