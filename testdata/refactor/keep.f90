module kernels
  implicit none
  type mesh
    real(8), allocatable :: vol(:)
  end type
contains
  subroutine add(to, from, n)
    integer :: n, i
    real(8) :: to(n), from(n)
    !$omp target teams distribute parallel do map(tofrom: to(1:n)) map(to: from(1:n))
    do i = 1, n
      to(i) = to(i) + from(i) / 8
    end do
  end subroutine

  subroutine halve(x)
    real(8) :: x(:)
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: x)
    do i = 1, size(x)
      x(i) = x(i) / 2
    end do
  end subroutine
end module

program keep
  use kernels
  implicit none
  integer, parameter :: n = 500
  real(8) :: a(n), b(n)
  real(8), allocatable :: u(:), v(:), spare(:)
  type(mesh) :: m
  integer :: t, i
  allocate(u(n), v(n), m%vol(n))
  a = 1
  b = 2
  u = 3
  v = 4
  m%vol = 5

  do t = 1, 20 ! keep
    call add(a, b, n)
    call halve(a)
    if (mod(t, 10) == 0) print *, a(1)
    if (t == 5) then
      b(1) = 7
    end if
  end do

  do t = 1, 20 ! keep
    call add(from=v, to=u, n=n)
    call halve(u)
    !$omp target teams distribute parallel do
    do i = 1, n
      v(i) = v(i) + u(i)
    end do
    if (t == 10) print *, u(1)
  end do

  do t = 1, 5 ! keep
    call halve(m%vol)
  end do

  do t = 1, 5 ! keep: may
    call halve(u)
    call move_alloc(u, spare)
    call move_alloc(v, u)
    call move_alloc(spare, v)
  end do

  outer: do i = 1, 2
    do t = 1, 5 ! keep: jump
      call halve(a)
      if (t == 3) cycle outer
    end do
  end do outer
  print *, a(1), b(1), u(1), v(1), m%vol(1)
end program
