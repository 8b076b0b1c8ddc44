! Right results, at the cost of copies that nothing needs.
module wasted_copies_cases
  implicit none
  integer, parameter :: n = 100
contains
  subroutine relax(u, f)
    real(8), intent(inout) :: u(:)
    real(8), intent(in) :: f(:)
    integer :: i
    ! want transfer-in-loop f; transfer-in-loop u
    !$omp target teams distribute parallel do map(u) map(to: f)
    do i = 1, size(u)
      u(i) = u(i) + f(i)
    end do
  end subroutine

  logical function through_a_call() result(ok)
    real(8), allocatable :: u(:), f(:)
    integer :: step
    allocate(u(n), f(n), source=1d0)
    do step = 1, 50
      call relax(u, f)
    end do
    ok = all(u == 51)
  end function

  logical function until_converged() result(ok)
    real(8) :: u(n), change
    integer :: i
    u = 1
    change = 1
    do while (change > 1d-3)
      change = 0
      ! want transfer-in-loop u
      !$omp target teams distribute parallel do reduction(max: change)
      do i = 1, n
        u(i) = u(i) / 2
        change = max(change, u(i))
      end do
    end do
    ok = all(u < 1d-3)
  end function

  logical function input_copied_back() result(ok)
    real(8) :: x(n), y(n)
    integer :: i
    x = 1
    ! want redundant-transfer x
    !$omp target teams distribute parallel do map(tofrom: x) map(from: y)
    do i = 1, n
      y(i) = x(i)
    end do
    ok = all(y == 1)
  end function

  logical function output_copied_in() result(ok)
    real(8), allocatable :: y(:, :)
    integer :: i, j
    allocate(y(n, 4), source=0d0)
    ! want redundant-transfer y
    !$omp target teams distribute parallel do collapse(2) map(tofrom: y)
    do j = 1, 4
      do i = 1, n
        y(i, j) = j
      end do
    end do
    ok = sum(y) == 10 * n
  end function

  logical function left_over() result(ok)
    real(8) :: used(n), spare(n)
    integer :: i
    spare = 0
    ! want unused-map spare
    !$omp target data map(from: used) map(to: spare)
    !$omp target teams distribute parallel do
    do i = 1, n
      used(i) = 1
    end do
    !$omp end target data
    ok = all(used == 1)
  end function
end module

program main
  use wasted_copies_cases
  if (.not. all([through_a_call(), until_converged(), input_copied_back(), output_copied_in(), left_over()])) stop 1
end program
