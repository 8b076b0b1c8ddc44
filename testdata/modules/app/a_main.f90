program rod
  use grid, only: mesh, new_mesh
  use solver, only: step, heat
  implicit none
  type(mesh) :: m
  integer :: k

  m = new_mesh(1000)
  do k = 1, 100
    call step(m%n, m%u)
  end do
  print '(f12.4)', heat(m%n, m%u)
end program
