! Memory ends, or is used, while the device still has a claim on it.
module lifetimes_cases
  implicit none
  integer, parameter :: n = 100
  type :: buffer
    real(8), allocatable :: v(:)
  end type
contains
  real(8) function total(x)
    real(8), intent(in) :: x(:)
    integer :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, size(x)
      total = total + x(i)
    end do
  end function

  logical function deallocated() result(ok)
    real(8), allocatable :: a(:)
    allocate(a(n), source=1d0)
    ! want leaked-mapping a
    !$omp target enter data map(to: a)
    ok = total(a) == n
    deallocate(a)
  end function

  logical function at_return() result(ok)
    real(8), allocatable :: work(:)
    allocate(work(n), source=2d0)
    ! want leaked-mapping work
    !$omp target enter data map(to: work)
    ok = total(work) == 2 * n
  end function

  logical function component_at_return() result(ok)
    type(buffer) :: b
    allocate(b%v(n), source=3d0)
    ! want leaked-mapping b%v
    !$omp target enter data map(to: b%v)
    ok = total(b%v) == 3 * n
  end function

  logical function entered_twice() result(ok)
    real(8), pointer :: p(:)
    allocate(p(n), source=4d0)
    ! want leaked-mapping p
    !$omp target enter data map(to: p)
    !$omp target enter data map(to: p)
    ok = total(p) == 4 * n
    !$omp target exit data map(release: p)
    deallocate(p)
  end function

  logical function regrown() result(ok)
    real(8), allocatable :: a(:), larger(:)
    allocate(a(n), larger(2 * n), source=5d0)
    ! want leaked-mapping a
    !$omp target enter data map(to: a)
    ok = total(a) == 5 * n
    call move_alloc(larger, a)
  end function

  logical function reassigned() result(ok)
    real(8), allocatable :: a(:)
    real(8) :: longer(2 * n)
    allocate(a(n), source=6d0)
    longer = 1
    ! want leaked-mapping a
    !$omp target enter data map(to: a)
    ok = total(a) == 6 * n
    a = longer
    !$omp target exit data map(delete: a)
  end function

  logical function read_at_once() result(ok)
    real(8) :: a(n)
    integer :: i
    ! want missing-wait a
    !$omp target teams distribute parallel do map(from: a) nowait
    do i = 1, n
      a(i) = i
    end do
    ok = a(n) == n
    !$omp taskwait
  end function

  logical function unordered() result(ok)
    real(8) :: a(n), b(n)
    integer :: i
    !$omp target data map(alloc: a) map(from: b)
    ! want missing-wait a
    !$omp target teams distribute parallel do nowait depend(out: a)
    do i = 1, n
      a(i) = i
    end do
    !$omp target teams distribute parallel do nowait depend(out: b)
    do i = 1, n
      b(i) = a(i)
    end do
    !$omp taskwait
    !$omp end target data
    ok = b(n) == n
  end function
end module

program main
  use lifetimes_cases
  print *, [deallocated(), at_return(), component_at_return(), entered_twice(), regrown(), reassigned(), read_at_once(), unordered()]
end program
