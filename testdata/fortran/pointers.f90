! Pointers that lead to the wrong side's memory. The CPU offload device shares the
! host's addresses, so no run there shows these.
module pointers_cases
  use iso_c_binding, only: c_ptr, c_loc, c_f_pointer, c_size_t
  use omp_lib, only: omp_target_alloc, omp_target_free, omp_get_default_device
  implicit none
  integer, parameter :: n = 100
  type :: csr
    integer :: rows
    integer, pointer :: first(:) => null()
    real(8), pointer :: val(:) => null()
  end type
contains
  logical function record_alone() result(ok)
    type(csr) :: m
    real(8) :: y(n)
    integer :: i
    m%rows = n
    allocate(m%val(n))
    m%val = 2
    ! want shallow-copy m%val
    !$omp target teams distribute parallel do map(to: m) map(from: y)
    do i = 1, m%rows
      y(i) = m%val(i)
    end do
    ok = all(y == 2)
    deallocate(m%val)
  end function

  subroutine gather(m, y)
    type(csr), intent(in) :: m
    real(8), intent(out) :: y(n)
    integer :: i
    !$omp target teams distribute parallel do map(from: y)
    do i = 1, n
      y(i) = m%val(m%first(i))
    end do
  end subroutine

  logical function one_member_forgotten() result(ok)
    type(csr) :: a
    real(8) :: y(n)
    allocate(a%val(n), a%first(n))
    a%val = 2
    a%first = 1
    ! want shallow-copy a%first
    !$omp target data map(to: a, a%val)
    call gather(a, y)
    !$omp end target data
    ok = all(y == 2)
    deallocate(a%val, a%first)
  end function

  logical function device_allocation() result(ok)
    type(c_ptr) :: raw
    real(8), pointer :: p(:)
    raw = omp_target_alloc(8_c_size_t * n, omp_get_default_device())
    call c_f_pointer(raw, p, [n])
    ! want device-pointer-on-host p
    p(1) = 0
    call omp_target_free(raw, omp_get_default_device())
    ok = .true.
  end function

  logical function inside_use_device() result(ok)
    real(8), allocatable, target :: a(:)
    allocate(a(n), source=1d0)
    !$omp target data map(to: a)
    !$omp target data use_device_addr(a)
    ! want device-pointer-on-host a
    ok = a(2) == 1
    !$omp end target data
    !$omp end target data
  end function

  logical function host_address_as_device() result(ok)
    real(8), target :: a(n)
    a = 1
    call clear(c_loc(a))
    ok = a(1) == 0
  end function

  subroutine clear(raw)
    type(c_ptr), value :: raw
    ! want unmapped-pointer raw
    !$omp target is_device_ptr(raw)
    block
      real(8), pointer :: first
      call c_f_pointer(raw, first)
      first = 0
    end block
    !$omp end target
  end subroutine
end module

program main
  use pointers_cases
  print *, [record_alone(), one_member_forgotten(), device_allocation(), inside_use_device(), host_address_as_device()]
end program
