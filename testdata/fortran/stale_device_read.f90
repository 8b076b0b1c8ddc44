! The host writes after mapping, and a kernel reads the old copy.
module stale_device_read_cases
  implicit none
  integer, parameter :: n = 100
  real(8) :: weights(3) = 1
  !$omp declare target (weights)
  real(8), allocatable :: forcing(:)
contains
  logical function second_to() result(ok)
    real(8) :: a(n), b(n)
    integer :: i
    a = 1
    !$omp target data map(to: a)
    a = 2
    ! want stale-device-read a
    !$omp target teams distribute parallel do map(to: a) map(from: b)
    do i = 1, n
      b(i) = a(i)
    end do
    !$omp end target data
    ok = all(b == 2)
  end function

  subroutine set_forcing(step)
    integer, intent(in) :: step
    forcing(:) = step
  end subroutine

  logical function each_step() result(ok)
    real(8) :: u(n)
    integer :: i, step
    allocate(forcing(n), source=0d0)
    u = 0
    !$omp target data map(u) map(to: forcing)
    do step = 1, 20
      call set_forcing(step)
      ! want stale-device-read forcing
      !$omp target teams distribute parallel do
      do i = 1, n
        u(i) = u(i) + forcing(i)
      end do
    end do
    !$omp end target data
    ok = all(u == 210)
  end function

  real(8) function weighted(x)
    !$omp declare target
    real(8), intent(in) :: x
    weighted = weights(2) * x
  end function

  logical function declared() result(ok)
    real(8) :: a(n)
    integer :: i
    weights = 3
    ! want stale-device-read weights
    !$omp target teams distribute parallel do map(from: a)
    do i = 1, n
      a(i) = weighted(1d0)
    end do
    ok = all(a == 3)
  end function

  logical function one_halo_forgotten() result(ok)
    real(8) :: u(16, 0:17), v(16, 16)
    integer :: i, j
    u = 1
    !$omp target data map(to: u) map(from: v)
    u(:, 0) = 2
    u(:, 17) = 2
    !$omp target update to(u(:, 0))
    ! want stale-device-read u
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, 16
      do i = 1, 16
        v(i, j) = u(i, j - 1) + u(i, j + 1)
      end do
    end do
    !$omp end target data
    ok = all(v(:, 16) == 3)
  end function

  logical function read_in() result(ok)
    integer :: table(4), total, i
    character(len=8) :: line
    table = 0
    line = '1 2 3 4'
    total = 0
    !$omp target enter data map(to: table)
    read(line, *) table
    ! want stale-device-read table
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, 4
      total = total + table(i)
    end do
    !$omp target exit data map(release: table)
    ok = total == 10
  end function

  logical function on_host_when_small(m) result(ok)
    integer, intent(in) :: m
    real(8) :: a(m), b(m)
    integer :: i
    a = 1
    !$omp target data map(to: a) map(from: b)
    !$omp target teams distribute parallel do if(target: m > 1000)
    do i = 1, m
      a(i) = 5
    end do
    ! want stale-device-read a
    !$omp target teams distribute parallel do
    do i = 1, m
      b(i) = a(i)
    end do
    !$omp end target data
    ok = all(b == 5)
  end function
end module

program main
  use stale_device_read_cases
  print *, [second_to(), each_step(), declared(), one_halo_forgotten(), read_in(), on_host_when_small(n)]
end program
