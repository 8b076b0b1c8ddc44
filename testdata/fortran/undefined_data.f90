! Device memory that nothing has written is read there, or copied over the host's.
module undefined_data_cases
  implicit none
  integer, parameter :: n = 100
  type :: solver
    real(8), allocatable :: rhs(:)
  contains
    procedure :: prepare
  end type
contains
  subroutine accumulate(y, x)
    real(8), intent(inout) :: y(:)
    real(8), intent(in) :: x(:)
    integer :: i
    ! want uninitialized-device-read y
    !$omp target teams distribute parallel do map(from: y) map(to: x)
    do i = 1, size(y)
      y(i) = y(i) + x(i)
    end do
  end subroutine

  logical function from_only() result(ok)
    real(8) :: x(n), y(n)
    x = 1
    y = 1
    call accumulate(y, x)
    ok = all(y == 2)
  end function

  subroutine prepare(self)
    class(solver), intent(inout) :: self
    allocate(self%rhs(n))
    self%rhs = 4
    ! want uninitialized-device-read self%rhs
    !$omp target enter data map(alloc: self%rhs)
  end subroutine

  logical function allocated_only() result(ok)
    type(solver) :: s
    real(8) :: total
    integer :: i
    call s%prepare()
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, n
      total = total + s%rhs(i)
    end do
    !$omp target exit data map(delete: s%rhs)
    ok = total == 4 * n
  end function

  logical function interior_only() result(ok)
    real(8) :: u(0:n + 1)
    integer :: i
    u = 7
    ! want clobbered-host-data u
    !$omp target teams distribute parallel do map(from: u)
    do i = 1, n
      u(i) = i
    end do
    ok = u(0) == 7
  end function

  logical function edge_columns() result(ok)
    real(8), allocatable :: p(:, :)
    integer :: i, j
    allocate(p(10, 0:11))
    p = 7
    ! want clobbered-host-data p
    !$omp target data map(from: p)
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, 10
      do i = 1, 10
        p(i, j) = i + j
      end do
    end do
    !$omp end target data
    ok = all(p(:, 11) == 7)
  end function

  logical function host_wrote_last() result(ok)
    real(8) :: a(n)
    integer :: i
    a = 0
    !$omp target enter data map(to: a)
    !$omp target teams distribute parallel do
    do i = 2, n
      a(i) = a(i) + 1
    end do
    a(1) = 9
    ! want clobbered-host-data a
    !$omp target exit data map(from: a)
    ok = sum(a) == n + 8
  end function
end module

program main
  use undefined_data_cases
  print *, [from_only(), allocated_only(), interior_only(), edge_columns(), host_wrote_last()]
end program
