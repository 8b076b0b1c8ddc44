! Integer statements whose raised form must print what the compiled program prints.
module shapes
  implicit none
  type base
    integer(2) :: tag
    integer :: id
  end type
  type, extends(base) :: cell
    integer(8) :: weight(0:2)
    integer, allocatable :: values(:)
    type(cell), pointer :: next
  end type
  type tally
    integer :: total
  end type
  interface assignment(=)
    module procedure set_tally
  end interface
contains
  elemental subroutine set_tally(t, n)
    type(tally), intent(out) :: t
    integer, intent(in) :: n
    t%total = 2 * n
  end subroutine

  function squares(n)
    integer, intent(in) :: n
    integer :: squares(n), i
    squares = [(i * i, i = 1, n)]
  end function

  function counted(n) result(list)
    integer, intent(in) :: n
    integer, allocatable :: list(:)
    allocate(list(n))
    list = n
  end function

  integer function first_or(default, list)
    integer, value :: default
    integer, optional :: list(:)
    first_or = default
    if (present(list)) first_or = list(1)
  end function

  subroutine fill(a, m, n)
    integer :: m, n, a(m, 0:*), i
    do i = 0, n
      a(m, i) = i + m
    end do
  end subroutine

  subroutine show(a)
    integer :: a(:), i
    print *, (a(i), i = 1, size(a))
  end subroutine
end module

program statements
  use shapes
  implicit none
  integer, target :: a(6), b(2, 3), c(3, 2)
  integer, pointer :: p(:)
  integer, allocatable :: grown(:), moved(:)
  type(cell), target :: one, two, row(3)
  type(tally) :: tallies(6)
  integer :: i, k, s, last, status, parts(3), scratch(2)

  a = squares(6)
  call show(a(6:1:-2))
  k = 2
  a([k, 2 * k]) = [-k + 1, -k]
  call show(a)
  p(3:) => a(2:6:2)
  print *, p(4), lbound(p, 1), first_or(9), first_or(9, p)
  associate (odd => a(1:5:2))
    odd(2) = 50
  end associate
  tallies = a
  call show(tallies%total)

  b = 0
  call fill(b, 2, 2)
  c = transpose(b)
  call show(c(:, 2))
  grown = counted(2)
  grown = a(1:3) + 1
  call move_alloc(grown, moved)
  allocate(grown(-1:1), source=moved, stat=status)
  print *, grown(-1), grown(1), status

  one%id = 4
  one%weight = 8
  one%values = a
  two = one
  one%values(1) = 77
  two%next => one
  row%id = [(i + k, i = 5, 7)]
  print *, two%id, two%weight(2), two%values(1), two%next%values(1), row(2)%base%id

  k = 0
  do i = 1, 6
    if (a(i) == 50) exit
    if (a(i) < 0) cycle
    k = k + i
  end do
  do while (k < 20)
    k = 3 * k + 1
  end do
  print *, i, k
  call inner
  print *, k

  !$omp target teams distribute
  do i = 1, 2
    do k = 1, 3
      if (b(i, k) > 3) exit
      b(i, k) = b(i, k) + k
    end do
    !$omp unroll
    do k = 1, 3, 2
      b(i, k) = -b(i, k)
    end do
  end do
  call show(b(2, :))

  s = 10
  parts = 1
  !$omp target teams distribute parallel do reduction(+: s, parts) private(scratch)
  do i = 6, 1, -1
    scratch = a(i)
    s = s + scratch(2)
    parts(mod(i, 3) + 1) = parts(mod(i, 3) + 1) + i
  end do
  print *, s
  call show(parts)

  !$omp target map(last, s)
  !$omp parallel firstprivate(parts)
  !$omp do lastprivate(last)
  do i = 1, 5, 2
    last = i + parts(2)
  end do
  !$omp sections
  !$omp section
  !$omp atomic
  s = s + 1
  !$omp section
  !$omp critical
  s = s * 2
  !$omp end critical
  !$omp end sections
  !$omp workshare
  a = a + 1
  s = s + 3
  !$omp end workshare
  !$omp end parallel
  !$omp end target
  print *, last, s
  call show(a)
contains
  subroutine inner
    k = k + p(3) + grown(0)
  end subroutine
end program
