! Correct programs in the ways of older and larger codes.
module legacy_cases
  implicit none
  integer, parameter :: n = 100
  type :: field
    real(8), allocatable :: v(:, :)
  end type
  type :: tile
    integer :: nx, ny
    type(field) :: density, energy
  end type
  type, abstract :: scheme
  contains
    procedure(update), deferred :: apply
  end type
  abstract interface
    subroutine update(self, u)
      import
      class(scheme), intent(in) :: self
      real(8), intent(inout) :: u(:)
    end subroutine
  end interface
  type, extends(scheme) :: on_host
  contains
    procedure :: apply => host_apply
  end type
  type, extends(scheme) :: on_device
  contains
    procedure :: apply => device_apply
  end type
  type(tile), allocatable :: tiles(:)
contains
  subroutine host_apply(self, u)
    class(on_host), intent(in) :: self
    real(8), intent(inout) :: u(:)
    !$omp target update from(u)
    u = u + 1
    !$omp target update to(u)
  end subroutine

  subroutine device_apply(self, u)
    class(on_device), intent(in) :: self
    real(8), intent(inout) :: u(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(u)
      u(i) = u(i) + 1
    end do
  end subroutine

  logical function chosen_scheme(name) result(ok)
    character(len=*), intent(in) :: name
    class(scheme), allocatable :: s
    real(8) :: u(n)
    select case (name)
    case ('host')
      allocate(on_host :: s)
    case default
      allocate(on_device :: s)
    end select
    u = 0
    !$omp target data map(u)
    call device_apply(on_device(), u)
    call s%apply(u)
    call device_apply(on_device(), u)
    !$omp end target data
    ok = all(u == 3)
  end function

  subroutine ideal_gas(nx, ny, density, energy)
    integer, intent(in) :: nx, ny
    real(8) :: density(-1:nx + 2, -1:ny + 2), energy(-1:nx + 2, -1:ny + 2)
    integer :: i, j
    !$omp target teams distribute parallel do collapse(2)
    do j = 1, ny
      do i = 1, nx
        energy(i, j) = energy(i, j) + density(i - 1, j + 2)
      end do
    end do
  end subroutine

  subroutine hydro(nx, ny, density, energy)
    integer, intent(in) :: nx, ny
    real(8) :: density(-1:nx + 2, -1:ny + 2), energy(-1:nx + 2, -1:ny + 2)
    integer :: step
    !$omp target data map(to: density) map(energy)
    step = 0
    do
      step = step + 1
      call ideal_gas(nx, ny, density, energy)
      if (step >= 30) exit
    end do
    !$omp end target data
  end subroutine

  logical function tiled(count) result(ok)
    integer, intent(in) :: count
    integer :: t
    allocate(tiles(count))
    do t = 1, count
      tiles(t)%nx = 10 + t
      tiles(t)%ny = 12
      allocate(tiles(t)%density%v(-1:12 + t, -1:14), tiles(t)%energy%v(-1:12 + t, -1:14), source=1d0)
    end do
    ok = .true.
    do t = 1, count
      call hydro(tiles(t)%nx, tiles(t)%ny, tiles(t)%density%v, tiles(t)%energy%v)
      ok = ok .and. tiles(t)%energy%v(1, 1) == 31
    end do
    deallocate(tiles)
  end function

  subroutine cached(x, total)
    real(8), intent(in) :: x(n)
    real(8), intent(out) :: total
    real(8), allocatable, save :: weights(:)
    logical, save :: first = .true.
    integer :: i
    if (first) then
      allocate(weights(n), source=2d0)
      !$omp target enter data map(to: weights)
      first = .false.
    end if
    total = 0
    !$omp target teams distribute parallel do reduction(+: total) map(to: x)
    do i = 1, n
      total = total + weights(i) * x(i)
    end do
    if (x(1) < 0) then
      !$omp target exit data map(delete: weights)
      deallocate(weights)
      first = .true.
    end if
  end subroutine

  logical function first_call_maps() result(ok)
    real(8) :: x(n), total
    integer :: k
    ok = .true.
    do k = 3, -1, -2
      x = k
      call cached(x, total)
      ok = ok .and. total == 2 * k * n
    end do
  end function

  function doubled(x) result(y)
    real(8), intent(in) :: x(:)
    real(8) :: y(size(x))
    integer :: i
    !$omp target teams distribute parallel do map(to: x) map(from: y)
    do i = 1, size(x)
      y(i) = 2 * x(i)
    end do
  end function

  logical function expressions() result(ok)
    real(8), allocatable :: a(:)
    real(8) :: b(n)
    b = 1
    a = doubled(b + 1)
    a = doubled(a)
    a = [a, 8d0]
    ok = all(doubled(a) == 16)
  end function

  subroutine negate(m, x)
    integer, intent(in) :: m
    real(8), intent(inout) :: x(m)
    integer :: i
    !$omp target teams distribute parallel do map(x)
    do i = 1, m
      x(i) = -x(i)
    end do
  end subroutine

  logical function row_copied_in() result(ok)
    real(8) :: a(3, n)
    a = 1
    call negate(n, a(2, :))
    ok = sum(a) == n
  end function

  logical function host_associated() result(ok)
    real(8), allocatable :: u(:)
    real(8) :: dt
    integer :: step
    allocate(u(n), source=0d0)
    !$omp target enter data map(to: u)
    do step = 1, 20
      dt = step
      call advance()
    end do
    !$omp target exit data map(from: u)
    ok = all(u == 210)
  contains
    subroutine advance()
      integer :: i
      !$omp target teams distribute parallel do
      do i = 1, n
        u(i) = u(i) + dt
      end do
    end subroutine
  end function

  logical function in_common() result(ok)
    real(8) :: p(n), q(n)
    integer :: calls, i
    common /arrays/ p, q, calls
    p = 2
    calls = 0
    !$omp target data map(to: p) map(from: q)
    calls = calls + 1
    !$omp target teams distribute parallel do
    do i = 1, n
      q(i) = p(i) + calls
    end do
    !$omp end target data
    ok = all(q == 3) .and. calls == 1
  end function

  logical function resized() result(ok)
    real(8), allocatable :: a(:)
    integer :: level
    ok = .true.
    do level = 1, 12
      if (allocated(a)) then
        !$omp target exit data map(delete: a)
        deallocate(a)
      end if
      allocate(a(n * level), source=1d0)
      !$omp target enter data map(to: a)
      call negate(size(a), a)
      !$omp target update from(a)
      ok = ok .and. all(a == -1)
    end do
    !$omp target exit data map(delete: a)
  end function
end module

program main
  use legacy_cases
  logical :: ok(9)
  ok = [chosen_scheme('host'), chosen_scheme('device'), tiled(2 + command_argument_count()), first_call_maps(), expressions(), &
        row_copied_in(), host_associated(), in_common(), resized()]
  print *, ok
  if (.not. all(ok)) stop 1
end program
