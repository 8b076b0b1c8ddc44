! Correct programs that move only the edges of their arrays.
module halos_cases
  implicit none
contains
  logical function ends(n) result(ok)
    integer, intent(in) :: n
    real(8) :: u(0:n + 1), v(n)
    integer :: i, step
    u = 1
    !$omp target data map(u) map(alloc: v)
    do step = 1, 30
      !$omp target update from(u(1:1))
      !$omp target update from(u(n:n))
      u(0) = u(n)
      u(n + 1) = u(1)
      !$omp target update to(u(0:0))
      !$omp target update to(u(n + 1:n + 1))
      !$omp target teams distribute parallel do
      do i = 1, n
        v(i) = (u(i - 1) + u(i + 1)) / 2 + 1
      end do
      !$omp target teams distribute parallel do
      do i = 1, n
        u(i) = v(i)
      end do
    end do
    !$omp end target data
    ok = all(u(1:n) == 31)
  end function

  subroutine wrap_planes(t, nz)
    integer, intent(in) :: nz
    real(8), intent(inout) :: t(:, :, 0:)
    !$omp target update from(t(:, :, nz))
    t(:, :, 0) = t(:, :, nz)
    !$omp target update to(t(:, :, 0))
  end subroutine

  logical function planes(nx, ny, nz) result(ok)
    integer, intent(in) :: nx, ny, nz
    real(8), allocatable :: t(:, :, :), next(:, :, :)
    integer :: i, j, k, step
    allocate(t(nx, ny, 0:nz), next(nx, ny, nz))
    t = 0
    !$omp target enter data map(to: t) map(alloc: next)
    do step = 1, 20
      call wrap_planes(t, nz)
      !$omp target teams distribute parallel do collapse(3)
      do k = 1, nz
        do j = 1, ny
          do i = 1, nx
            next(i, j, k) = t(i, j, k - 1) + 1
          end do
        end do
      end do
      !$omp target teams distribute parallel do collapse(3)
      do k = 1, nz
        do j = 1, ny
          do i = 1, nx
            t(i, j, k) = next(i, j, k)
          end do
        end do
      end do
    end do
    !$omp target exit data map(from: t) map(delete: next)
    ok = all(t(:, :, 1:) == 20)
  end function

  ! Rows are not contiguous, so they go through a buffer.
  logical function rows(nx, ny) result(ok)
    integer, intent(in) :: nx, ny
    real(8) :: u(0:nx, ny), sent(ny), received(ny)
    integer :: j, step
    u = 0
    !$omp target data map(u) map(alloc: sent, received)
    do step = 1, 20
      !$omp target teams distribute parallel do
      do j = 1, ny
        u(nx, j) = u(0, j) + 1
        sent(j) = u(nx, j)
      end do
      !$omp target update from(sent)
      received = sent
      !$omp target update to(received)
      !$omp target teams distribute parallel do
      do j = 1, ny
        u(0, j) = received(j)
      end do
    end do
    !$omp end target data
    ok = all(u(0, :) == 20)
  end function

  ! OpenMP allows an update with gaps.
  logical function rows_in_place() result(ok)
    real(8) :: u(0:40, 40)
    integer :: i, j, step
    u = 0
    !$omp target data map(u)
    do step = 1, 20
      !$omp target update from(u(40, 1:40))
      u(0, :) = u(40, :)
      !$omp target update to(u(0, 1:40))
      !$omp target teams distribute parallel do private(i)
      do j = 1, 40
        do i = 1, 40
          u(i, j) = u(i - 1, j)
        end do
      end do
    end do
    !$omp end target data
    ok = all(u == 0)
  end function

  ! The edges of v come back undefined, and are set before anything reads them.
  logical function edges_set_later(n) result(ok)
    integer, intent(in) :: n
    real(8) :: v(0:n + 1, 0:n + 1)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2) map(from: v)
    do j = 1, n
      do i = 1, n
        v(i, j) = 1
      end do
    end do
    v(0, :) = 0
    v(n + 1, :) = 0
    v(:, 0) = 0
    v(:, n + 1) = 0
    ok = sum(v) == n * n
  end function

  logical function in_blocks(n, width) result(ok)
    integer, intent(in) :: n, width
    real(8), allocatable :: a(:, :)
    integer :: i, j, first, last
    allocate(a(n, n), source=1d0)
    do first = 1, n, width
      last = min(first + width - 1, n)
      !$omp target teams distribute parallel do collapse(2) map(a(:, first:last))
      do j = first, last
        do i = 1, n
          a(i, j) = a(i, j) + 1
        end do
      end do
    end do
    ok = all(a == 2)
  end function
end module

program main
  use halos_cases
  integer :: n
  logical :: ok(6)
  n = 40 + command_argument_count()
  ok = [ends(n), planes(8, 6, n), rows(n, 50), rows_in_place(), edges_set_later(n), in_blocks(n, 3)]
  print *, ok
  if (.not. all(ok)) stop 1
end program
