module tracer_mod
  implicit none
  real(8), allocatable :: salt(:,:)
contains
  subroutine tracer_init(nx, nz)
    integer, intent(in) :: nx, nz
    allocate(salt(nx, nz))
    salt = 30.0d0
    !$omp target enter data map(to: salt)
  end subroutine tracer_init

  subroutine tracer_restore(nx, nz, ref, tau)
    integer, intent(in) :: nx, nz
    real(8), intent(in) :: ref, tau
    integer :: i, k
    !$omp target teams distribute parallel do collapse(2)
    do k = 1, nz
      do i = 1, nx
        salt(i, k) = salt(i, k) + tau * (ref - salt(i, k))
      end do
    end do
  end subroutine tracer_restore

  subroutine tracer_finish()
    ! want stale-host-read salt
    !$omp target exit data map(delete: salt)
  end subroutine tracer_finish
end module tracer_mod

program ocean_tracer
  use tracer_mod
  implicit none
  integer, parameter :: nx = 40, nz = 12, nsteps = 10
  integer :: step
  real(8) :: expected

  call tracer_init(nx, nz)
  do step = 1, nsteps
    call tracer_restore(nx, nz, 35.0d0, 0.1d0)
  end do
  call tracer_finish()

  expected = 35.0d0 - 5.0d0 * 0.9d0**nsteps
  print *, 'mean salinity', sum(salt) / size(salt)
  if (.not. all(abs(salt - expected) < 1.0d-10)) stop 1
  deallocate(salt)
end program ocean_tracer
