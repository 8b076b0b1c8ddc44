! The device writes, and the host reads its old copy.
module stale_host_read_cases
  implicit none
  integer, parameter :: n = 100
  type :: field
    real(8), allocatable :: v(:)
  end type
contains
  logical function only_to() result(ok)
    real(8) :: a(n)
    integer :: i
    a = 1
    ! want stale-host-read a
    !$omp target teams distribute parallel do map(to: a)
    do i = 1, n
      a(i) = a(i) + 1
    end do
    ok = all(a == 2)
  end function

  subroutine double(x)
    real(8), intent(inout) :: x(:)
    integer :: i
    ! want stale-host-read x
    !$omp target teams distribute parallel do map(tofrom: x)
    do i = 1, size(x)
      x(i) = 2 * x(i)
    end do
  end subroutine

  logical function still_mapped() result(ok)
    real(8), allocatable :: u(:)
    allocate(u(n))
    u = 1
    !$omp target enter data map(to: u)
    call double(u)
    ok = sum(u) == 2 * n
    !$omp target exit data map(delete: u)
  end function

  logical function component_released() result(ok)
    type(field) :: f
    integer :: i
    allocate(f%v(n))
    f%v = 0
    !$omp target enter data map(to: f%v)
    !$omp target teams distribute parallel do
    do i = 1, n
      f%v(i) = f%v(i) + i
    end do
    ! want stale-host-read f%v
    !$omp target exit data map(release: f%v)
    ok = maxval(f%v) == n
  end function

  ! After an odd number of swaps, the result is in the array that is not copied back.
  logical function swapped() result(ok)
    real(8), pointer :: old(:), new(:), spare(:)
    integer :: i, step
    allocate(old(n), new(n))
    old = 0
    new = 0
    ! want stale-host-read new
    !$omp target data map(to: old) map(alloc: new)
    do step = 1, 1
      !$omp target teams distribute parallel do
      do i = 1, n
        new(i) = old(i) + 1
      end do
      spare => old
      old => new
      new => spare
    end do
    !$omp end target data
    ok = old(n) == 1
    deallocate(old, new)
  end function

  logical function wrong_plane() result(ok)
    real(8) :: t(8, 8, 0:9)
    integer :: i, j, k
    t = 0
    !$omp target enter data map(to: t)
    ! want stale-host-read t
    !$omp target teams distribute parallel do collapse(3)
    do k = 1, 8
      do j = 1, 8
        do i = 1, 8
          t(i, j, k) = t(i, j, k) + k
        end do
      end do
    end do
    !$omp target update from(t(:, :, 1))
    ok = all(t(:, :, 1) == 1) .and. all(t(:, :, 8) == 8)
    !$omp target exit data map(delete: t)
  end function

  subroutine fill_but_fetch_one(t)
    real(8), intent(out) :: t(:, 0:)
    integer :: i, j
    !$omp target enter data map(alloc: t)
    !$omp target teams distribute parallel do collapse(2)
    do j = 0, ubound(t, 2)
      do i = 1, size(t, 1)
        t(i, j) = j
      end do
    end do
    !$omp target update from(t(:, 0))
    ! want stale-host-read t
    !$omp target exit data map(delete: t)
  end subroutine

  logical function assumed_shape() result(ok)
    real(8) :: t(n, 3)
    t = 0
    call fill_but_fetch_one(t)
    ok = t(1, 1) == 0 .and. t(1, 3) == 2
  end function

  logical function records_written() result(ok)
    type :: point
      integer :: x, y
    end type
    type(point) :: q(n)
    character(len=2 * n) :: line
    integer :: i
    q = point(1, 0)
    ! want stale-host-read q
    !$omp target teams distribute parallel do map(to: q)
    do i = 1, n
      q(i)%y = q(i)%x
    end do
    write(line, '(*(i1))') q
    ok = line(1:2) == '11'
  end function

  logical function printed() result(ok)
    integer :: counts(n), i
    character(len=8 * n) :: line
    counts = 0
    ! want stale-host-read counts
    !$omp target data map(to: counts)
    !$omp target teams distribute parallel do
    do i = 1, n
      counts(i) = counts(i) + 7
    end do
    !$omp end target data
    write(line, '(*(i1))') counts
    ok = line(1:1) == '7'
  end function
end module

program main
  use stale_host_read_cases
  print *, [only_to(), still_mapped(), component_released(), swapped(), wrong_plane(), assumed_shape(), &
            records_written(), printed()]
end program
