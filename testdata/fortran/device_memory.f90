! Correct programs that hold device addresses.
module device_memory_cases
  use iso_c_binding, only: c_ptr, c_loc, c_size_t, c_f_pointer
  use omp_lib, only: omp_target_alloc, omp_target_free, omp_target_memcpy, omp_target_is_present, omp_get_initial_device
  implicit none
  integer, parameter :: n = 100
  integer :: steps = 0
  namelist /settings/ steps
contains
  subroutine scale(x)
    real(8) :: x(n)
    integer :: i
    !$omp target teams distribute parallel do has_device_addr(x)
    do i = 1, n
      x(i) = 2 * x(i)
    end do
  end subroutine

  logical function handed_on() result(ok)
    real(8), allocatable :: a(:)
    allocate(a(n), source=1d0)
    !$omp target data map(a)
    !$omp target data use_device_addr(a)
    call scale(a)
    !$omp end target data
    !$omp end target data
    ok = all(a == 2)
  end function

  logical function copied_by_hand() result(ok)
    integer(c_size_t), parameter :: bytes = 8 * n, start = 0
    real(8), target :: a(n)
    real(8), pointer :: p(:)
    type(c_ptr) :: raw
    integer :: status
    a = 1
    raw = omp_target_alloc(bytes, 0)
    status = omp_target_memcpy(raw, c_loc(a), bytes, start, start, 0, omp_get_initial_device())
    call c_f_pointer(raw, p, [n])
    call scale(p)
    status = omp_target_memcpy(c_loc(a), raw, bytes, start, start, omp_get_initial_device(), 0)
    call omp_target_free(raw, 0)
    ok = all(a == 2)
  end function

  logical function if_present() result(ok)
    real(8), target :: a(n)
    integer :: i
    a = 1
    !$omp target enter data map(to: a)
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + 1
    end do
    if (omp_target_is_present(c_loc(a), 0) /= 0) then
      !$omp target exit data map(from: a)
    end if
    ok = all(a == 2)
  end function

  logical function steps_from_a_namelist() result(ok)
    character(len=24) :: line
    real(8) :: a(n)
    integer :: i, step
    line = '&settings steps=3 /'
    read(line, nml=settings)
    a = 0
    !$omp target data map(a)
    do step = 1, steps
      !$omp target teams distribute parallel do
      do i = 1, n
        a(i) = a(i) + 1
      end do
    end do
    !$omp end target data
    ok = all(a == 3)
  end function
end module

program main
  use device_memory_cases
  logical :: ok(4)
  ok = [handed_on(), copied_by_hand(), if_present(), steps_from_a_namelist()]
  print *, ok
  if (.not. all(ok)) stop 1
end program
