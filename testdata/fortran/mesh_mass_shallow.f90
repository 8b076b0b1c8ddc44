module mesh_types
  implicit none
  type :: mesh_t
    integer :: ncell
    real(8) :: density
    real(8), pointer :: vol(:) => null()
  end type mesh_t
end module mesh_types

program mesh_mass
  use mesh_types
  implicit none
  type(mesh_t) :: mesh
  real(8), allocatable :: mass(:)
  integer :: c, n

  n = 250
  mesh%ncell = n
  mesh%density = 2.5d0
  allocate(mesh%vol(n), mass(n))
  do c = 1, n
    mesh%vol(c) = 0.1d0 * c
  end do

  ! want shallow-copy mesh%vol
  !$omp target enter data map(to: mesh)

  !$omp target teams distribute parallel do map(from: mass)
  do c = 1, n
    mass(c) = mesh%density * mesh%vol(c)
  end do

  !$omp target exit data map(release: mesh)

  print *, 'total mass', sum(mass)
  if (.not. (abs(sum(mass) - 0.125d0 * n * (n + 1)) < 1.0d-8)) stop 1
  deallocate(mesh%vol, mass)
end program mesh_mass
