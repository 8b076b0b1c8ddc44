! Correct programs that keep their arrays on the device. Flang 22 itself gets three of
! them wrong: it frees swapped arrays twice, and declared gives a wrong result.
module resident_data_cases
  implicit none
  integer, parameter :: n = 100
  real(8) :: coefficients(3)
  !$omp declare target (coefficients)
  real(8) :: linked(n)
  !$omp declare target link(linked)
contains
  ! It works whether or not its arguments are present.
  subroutine axpy(y, a, x)
    real(8), intent(inout) :: y(:)
    real(8), intent(in) :: a, x(:)
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: y) map(to: x)
    do i = 1, size(y)
      y(i) = y(i) + a * x(i)
    end do
  end subroutine

  logical function defensive() result(ok)
    real(8), allocatable :: x(:), y(:)
    integer :: step
    allocate(x(n), y(n), source=1d0)
    !$omp target data map(y) map(to: x)
    do step = 1, 30
      call axpy(y, 2d0, x)
    end do
    !$omp end target data
    ok = all(y == 61)
  end function

  logical function columns() result(ok)
    real(8) :: q(n, 4)
    integer :: j
    q = 1
    !$omp target enter data map(to: q)
    do j = 2, 4
      call axpy(q(:, j), 1d0, q(:, j - 1))
    end do
    !$omp target exit data map(from: q)
    ok = all(q(:, 4) == 4)
  end function

  logical function scratch(m) result(ok)
    integer, intent(in) :: m
    real(8) :: u(0:m + 1), flux(0:m)
    integer :: i, step
    u = 1
    !$omp target data map(u) map(alloc: flux)
    do step = 1, 40
      !$omp target teams distribute parallel do
      do i = 0, m
        flux(i) = u(i + 1) - u(i)
      end do
      !$omp target teams distribute parallel do
      do i = 1, m
        u(i) = u(i) + (flux(i) - flux(i - 1)) / 4
      end do
    end do
    !$omp end target data
    ok = all(u == 1)
  end function

  logical function swapped(steps) result(ok)
    integer, intent(in) :: steps
    real(8), pointer :: old(:), new(:), spare(:)
    integer :: i, step
    allocate(old(n), new(n))
    old = 0
    !$omp target enter data map(to: old) map(alloc: new)
    do step = 1, steps
      !$omp target teams distribute parallel do
      do i = 1, n
        new(i) = old(i) + 1
      end do
      spare => old
      old => new
      new => spare
    end do
    !$omp target exit data map(from: old) map(delete: new)
    ok = all(old == steps)
    deallocate(old, new)
  end function

  logical function moved() result(ok)
    real(8), allocatable :: old(:), new(:), spare(:)
    integer :: i, step
    allocate(old(n), new(n))
    old = 0
    !$omp target enter data map(to: old) map(alloc: new)
    do step = 1, 24
      !$omp target teams distribute parallel do
      do i = 1, n
        new(i) = old(i) + 1
      end do
      call move_alloc(old, spare)
      call move_alloc(new, old)
      call move_alloc(spare, new)
    end do
    !$omp target exit data map(from: old) map(delete: new)
    ok = all(old == 24)
  end function

  logical function time_levels() result(ok)
    real(8) :: u(n, 2)
    integer :: i, step, now, next
    u = 0
    now = 1
    !$omp target data map(u)
    do step = 1, 21
      next = 3 - now
      !$omp target teams distribute parallel do
      do i = 1, n
        u(i, next) = u(i, now) + 1
      end do
      now = next
    end do
    !$omp end target data
    ok = all(u(:, now) == 21)
  end function

  logical function occasional_output() result(ok)
    real(8) :: u(n), x(n)
    integer :: step
    u = 0
    x = 1
    ok = .true.
    !$omp target data map(to: u, x)
    do step = 1, 60
      call axpy(u, 1d0, x)
      if (mod(step, 20) == 0) then
        !$omp target update from(u)
        ok = ok .and. all(u == step)
      end if
    end do
    !$omp end target data
  end function

  real(8) function polynomial(i)
    !$omp declare target
    integer, intent(in) :: i
    polynomial = coefficients(1) + coefficients(2) * linked(i)
  end function

  logical function declared() result(ok)
    real(8) :: y(n)
    integer :: i
    coefficients = 2
    linked = 3
    !$omp target update to(coefficients)
    !$omp target teams distribute parallel do map(from: y) map(to: linked)
    do i = 1, n
      y(i) = polynomial(i)
    end do
    ok = all(y == 8)
  end function

  logical function either_side(offload) result(ok)
    logical, intent(in) :: offload
    real(8) :: a(n)
    integer :: i
    a = 1
    !$omp target data map(a) if(offload)
    !$omp target teams distribute parallel do if(target: offload)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$omp end target data
    ok = all(a == 2)
  end function

  logical function pipelined() result(ok)
    real(8), allocatable :: a(:), b(:)
    integer :: i
    allocate(a(n), b(n))
    !$omp target enter data map(alloc: a)
    !$omp target teams distribute parallel do nowait depend(out: a)
    do i = 1, n
      a(i) = 1
    end do
    !$omp target teams distribute parallel do map(from: b) nowait depend(in: a) depend(out: b)
    do i = 1, n
      b(i) = 2 * a(i)
    end do
    !$omp task depend(in: b) shared(ok, b)
    ok = all(b == 2)
    !$omp end task
    !$omp taskwait
    !$omp target exit data map(release: a)
  end function

  subroutine legacy(m, x)
    integer, intent(in) :: m
    real(8) :: x(*)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, m
      x(i) = x(i) + 1
    end do
  end subroutine

  logical function assumed_size() result(ok)
    real(8) :: a(n, 2)
    a = 0
    !$omp target data map(a)
    call legacy(n, a(1, 2))
    !$omp end target data
    ok = sum(a) == n
  end function
end module

program main
  use resident_data_cases
  logical :: ok(12)
  ok = [defensive(), columns(), scratch(n), swapped(16 + command_argument_count()), moved(), time_levels(), occasional_output(), &
        declared(), either_side(.false.), either_side(command_argument_count() == 0), pipelined(), assumed_size()]
  print *, ok
  if (.not. all(ok)) stop 1
end program
