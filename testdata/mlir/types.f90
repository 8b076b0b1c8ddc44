! Derived types: members, a mapper, and kernels that need a type descriptor.
module shapes
  implicit none
  type :: point
    real :: x = 0, y = 0
  end type
  type :: path
    integer :: n
    real, allocatable :: steps(:)
  end type
  type :: cell(k)
    integer, kind :: k
    real(k) :: mass
  end type
  !$omp declare mapper(deep: path :: p) map(p%n, p%steps)
contains
  real function first_x(points)
    !$omp declare target
    type(point), intent(in) :: points(:)
    first_x = points(1)%x
  end function

  real(8) function first_mass(cells)
    !$omp declare target
    type(cell(8)), intent(in) :: cells(:)
    first_mass = cells(1)%mass
  end function

  subroutine members(route)
    type(path) :: route
    !$omp target map(to: route%n) map(tofrom: route%steps)
    route%steps(route%n) = 1
    !$omp end target
  end subroutine

  subroutine mapped(route)
    type(path) :: route
    !$omp target map(mapper(deep), tofrom: route)
    route%steps(1) = route%n
    !$omp end target
  end subroutine

  subroutine boxed(points, cells, x)
    type(point) :: points(4)
    type(cell(8)) :: cells(4)
    real :: x
    !$omp target map(to: points, cells) map(from: x)
    x = first_x(points) + first_mass(cells)
    !$omp end target
  end subroutine

  subroutine private_copies(a, origin)
    real :: a(8), scratch(2), best
    type(point) :: origin
    integer :: i
    best = 0
    !$omp target map(tofrom: best)
    !$omp parallel do private(scratch) firstprivate(origin) reduction(max: best)
    do i = 1, 8
      scratch = a(i) + origin%x
      best = max(best, scratch(2))
    end do
    !$omp end target
    a(1) = best
  end subroutine
end module
