! Correct programs whose data lies behind several descriptors, or may be absent. Flang 22
! itself crashes on a map of an absent argument.
module nested_types_cases
  implicit none
  integer, parameter :: n = 100
  type :: patch
    real(8), pointer :: u(:) => null()
  end type
  type :: block
    real(8), allocatable :: u(:)
  end type
  type :: domain
    type(patch), pointer :: current => null()
    type(patch), pointer :: patches(:) => null()
  end type
  type :: chunk
    type(block), allocatable :: blocks(:)
  end type
contains
  logical function through_a_pointer() result(ok)
    type(domain) :: d
    integer :: i
    allocate(d%current)
    allocate(d%current%u(n), source=1d0)
    !$omp target teams distribute parallel do map(d%current%u)
    do i = 1, n
      d%current%u(i) = d%current%u(i) + 1
    end do
    ok = all(d%current%u == 2)
  end function

  logical function each_element() result(ok)
    type(domain) :: d
    integer :: i, k
    allocate(d%patches(3))
    !$omp target enter data map(to: d, d%patches)
    do k = 1, 3
      allocate(d%patches(k)%u(n), source=1d0)
      !$omp target enter data map(to: d%patches(k)%u)
    end do
    do k = 1, 3
      !$omp target teams distribute parallel do
      do i = 1, n
        d%patches(k)%u(i) = d%patches(k)%u(i) + k
      end do
    end do
    ok = .true.
    do k = 1, 3
      !$omp target exit data map(from: d%patches(k)%u)
      ok = ok .and. all(d%patches(k)%u == k + 1)
    end do
    !$omp target exit data map(release: d, d%patches)
  end function

  logical function one_element() result(ok)
    type(patch) :: p(3)
    integer :: i
    allocate(p(2)%u(n), source=1d0)
    !$omp target teams distribute parallel do map(p(2)%u)
    do i = 1, n
      p(2)%u(i) = p(2)%u(i) + 1
    end do
    ok = all(p(2)%u == 2)
  end function

  logical function all_allocatable() result(ok)
    type(chunk) :: c
    integer :: i
    allocate(c%blocks(2))
    allocate(c%blocks(1)%u(n), c%blocks(2)%u(n), source=1d0)
    !$omp target teams distribute parallel do
    do i = 1, n
      c%blocks(2)%u(i) = c%blocks(1)%u(i) + 1
    end do
    ok = all(c%blocks(2)%u == 2)
  end function

  subroutine add(y, extra)
    real(8), intent(inout) :: y(:)
    real(8), intent(in), optional :: extra(:)
    integer :: i
    !$omp target teams distribute parallel do map(y) map(to: extra)
    do i = 1, size(y)
      y(i) = y(i) + 1
      if (present(extra)) y(i) = y(i) + extra(i)
    end do
  end subroutine

  logical function absent() result(ok)
    real(8) :: y(n), x(n)
    real(8), allocatable :: unallocated(:)
    x = 1
    y = 0
    call add(y)
    call add(y, x)
    call add(y, unallocated)
    ok = all(y == 4)
  end function
end module

program main
  use nested_types_cases
  logical :: ok(5)
  ok = [through_a_pointer(), each_element(), one_element(), all_allocatable(), absent()]
  print *, ok
  if (.not. all(ok)) stop 1
end program
