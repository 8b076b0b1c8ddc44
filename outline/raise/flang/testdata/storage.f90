! Initial values, allocation, results in memory and bound procedures.
module shapes
  use iso_c_binding, only: c_ptr, c_loc, c_f_pointer
  implicit none
  type :: bag
    integer :: tag = 7
    logical :: full = .true.
    integer :: few(3) = [4, 5, 6]
    integer, allocatable :: v(:)
    integer, pointer :: p(:) => null()
  end type
  type :: base
    integer :: side = 3
  contains
    procedure :: area => square_area
    procedure :: twice
  end type
  type, extends(base) :: oblong
    integer :: other = 5
  contains
    procedure :: area => oblong_area
  end type
  type :: noisy
    integer :: id = 41
  contains
    final :: farewell
  end type
  integer :: steps = 12, unset, table(2, 2) = reshape([1, -2, 3, 4], [2, 2]), same(3) = 9
  integer, target :: row(0:2) = [10, 20, 30]
  integer, pointer :: view(:) => row
  type(bag) :: shelf(2)
contains
  integer function square_area(self)
    class(base) :: self
    square_area = self%side * self%side
  end function
  integer function oblong_area(self)
    class(oblong) :: self
    oblong_area = self%side * self%other
  end function
  integer function twice(self)
    class(base) :: self
    twice = 2 * self%area()
  end function
  function made(n) result(b)
    integer :: n
    type(bag) :: b
    allocate(b%v(n))
    b%v = n
  end function
  function series(n) result(s)
    integer :: n
    integer, allocatable :: s(:)
    allocate(s(n))
    s = 2 * n
  end function
  type(c_ptr) function where_is(x)
    integer, target :: x
    where_is = c_loc(x)
  end function
  subroutine farewell(x)
    type(noisy), intent(inout) :: x
    print *, x%id
  end subroutine
  subroutine scoped()
    type(noisy) :: first, second
    second%id = 42
    first = second
  end subroutine
  subroutine show(flag)
    logical :: flag
    print *, merge(1, 0, flag)
  end subroutine
end module

subroutine bump(x, n)
  integer :: n, x(n)
  x(2) = x(2) + x(n)
end subroutine

program storage
  use shapes
  implicit none
  type(bag), allocatable :: bags(:)
  type(bag) :: copy
  type(oblong) :: door
  class(base), allocatable :: any
  integer, allocatable :: a(:), b(:)
  integer, pointer :: p
  integer :: i, status, grid(3, 3)

  print *, steps, unset, table(2, 1), table(2, 2), same(3), view(1), shelf(2)%tag, shelf(2)%few(3)
  call show(shelf(1)%full)
  allocate(bags(2), stat=status)
  print *, status, bags(2)%tag, bags(1)%few(2)
  call show(allocated(bags(2)%v))
  call show(associated(bags(2)%p))
  copy = made(4)
  print *, size(copy%v), copy%v(4)
  copy = bags(1)
  call show(allocated(copy%v))

  a = series(3)
  a = a(2:)
  call move_alloc(a, b)
  call show(allocated(a))
  print *, size(b), b(2)
  call c_f_pointer(where_is(row(2)), p)
  print *, p

  allocate(oblong :: any)
  print *, door%twice(), any%area()
  deallocate(any)
  allocate(any)
  print *, any%twice()

  call scoped()
  grid = 1
  call bump(grid(2, :), 3)
  print *, grid(2, 2), grid(3, 1)
  do i = 1, 8
    select case (i)
    case (:1, 3:4)
      print *, 1
    case (5, 7:)
      print *, 2
    case default
      print *, 3
    end select
  end do
end program
