! Sections that are too small, too large or in pieces. Most of these stop a run, so the
! number of arguments chooses one.
module sections_cases
  implicit none
  integer, parameter :: n = 100
contains
  logical function halo_left_out() result(ok)
    real(8) :: u(0:n + 1), v(n)
    integer :: i
    u = 1
    ! want section-bounds u
    !$omp target teams distribute parallel do map(to: u(1:n)) map(from: v)
    do i = 1, n
      v(i) = u(i - 1) + u(i + 1)
    end do
    ok = all(v == 2)
  end function

  logical function last_column(nx, ny) result(ok)
    integer, intent(in) :: nx, ny
    real(8), allocatable :: p(:, :)
    integer :: i, j
    allocate(p(nx, ny + 1))
    p = 0
    ! want section-bounds p
    !$omp target data map(p(:, 1:ny))
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, ny + 1
      do i = 1, nx
        p(i, j) = p(i, j) + 1
      end do
    end do
    !$omp end target data
    ok = all(p == 1)
  end function

  subroutine zero(x, m)
    integer, intent(in) :: m
    real(8) :: x(*)
    integer :: i
    ! want section-bounds x
    !$omp target teams distribute parallel do map(x(1:8 * m))
    do i = 1, m
      x(i) = x(i) - 1
    end do
  end subroutine

  logical function bytes_for_length() result(ok)
    real(8), allocatable :: a(:)
    allocate(a(n), source=1d0)
    call zero(a, n)
    ok = all(a == 0)
  end function

  logical function extended() result(ok)
    real(8) :: a(n)
    integer :: i
    a = 1
    !$omp target data map(a(1:n / 2))
    ! want section-overlap a
    !$omp target teams distribute parallel do map(a(1:n))
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$omp end target data
    ok = all(a == 2)
  end function

  logical function two_halves() result(ok)
    real(8) :: a(n)
    integer :: i
    a = 1
    !$omp target enter data map(to: a(1:n / 2))
    !$omp target enter data map(to: a(n / 2 + 1:n))
    ! want section-overlap a
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = a(i) + 1
    end do
    !$omp target exit data map(from: a(1:n / 2))
    !$omp target exit data map(from: a(n / 2 + 1:n))
    ok = all(a == 2)
  end function

  logical function never_mapped() result(ok)
    real(8), allocatable :: a(:), b(:)
    integer :: i
    allocate(a(n), b(n), source=1d0)
    !$omp target data map(a)
    ! want not-present b
    !$omp target teams distribute parallel do map(present, alloc: a, b)
    do i = 1, n
      a(i) = a(i) + b(i)
    end do
    !$omp end target data
    ok = all(a == 2)
  end function

  logical function idle_update() result(ok)
    real(8) :: a(n)
    a = 1
    ! want not-present a
    !$omp target update to(a)
    ok = all(a == 1)
  end function
end module

program main
  use sections_cases
  select case (command_argument_count())
  case (0)
    print *, halo_left_out()
  case (1)
    print *, last_column(10, 12)
  case (2)
    print *, bytes_for_length()
  case (3)
    print *, extended()
  case (4)
    print *, two_halves()
  case (5)
    print *, never_mapped()
  case default
    print *, idle_update()
  end select
end program
