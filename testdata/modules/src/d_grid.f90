module grid
  use kinds, only: wp
  implicit none
  type :: mesh
    integer :: n
    real(wp), allocatable :: u(:)
  end type
contains
  function new_mesh(n) result(m)
    integer, intent(in) :: n
    type(mesh) :: m

    m%n = n
    allocate (m%u(n), source=0.0_wp)
    m%u(n/2) = 100
  end function
end module
