! Correct programs that map derived types. Flang 22 itself gets patches wrong.
module derived_types_cases
  implicit none
  integer, parameter :: n = 100
  type :: grid
    integer :: cells = 0
    real(8), pointer :: rho(:) => null()
  contains
    procedure :: create, advance, run, finish
  end type
  type :: particles
    real(8) :: dt
    real(8), allocatable :: x(:), v(:)
  end type
  type :: vector
    integer :: length
    real(8), pointer :: at(:)
  end type
  !$omp declare mapper(vector :: w) map(w, w%at)
  type :: owner
    real(8), pointer :: v(:) => null()
  contains
    final :: release
  end type
  type :: fixed
    real(8) :: given(n), found(n)
    integer :: visits
  end type
contains
  subroutine create(self, cells)
    class(grid), intent(inout) :: self
    integer, intent(in) :: cells
    self%cells = cells
    allocate(self%rho(cells), source=0d0)
    !$omp target enter data map(to: self, self%rho)
  end subroutine

  subroutine advance(self)
    class(grid), intent(inout) :: self
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, self%cells
      self%rho(i) = self%rho(i) + 1
    end do
  end subroutine

  subroutine run(self)
    class(grid), intent(inout) :: self
    integer :: step
    do step = 1, 20
      call self%advance()
    end do
    !$omp target update from(self%rho)
  end subroutine

  subroutine finish(self)
    class(grid), intent(inout) :: self
    !$omp target exit data map(release: self, self%rho)
    deallocate(self%rho)
  end subroutine

  logical function with_methods() result(ok)
    type(grid) :: g
    call g%create(n)
    call g%run()
    ok = all(g%rho == 20)
    call g%finish()
  end function

  logical function record_then_member() result(ok)
    type(grid) :: g
    integer :: i
    g%cells = n
    allocate(g%rho(n), source=1d0)
    !$omp target enter data map(to: g)
    !$omp target enter data map(to: g%rho)
    !$omp target teams distribute parallel do
    do i = 1, g%cells
      g%rho(i) = g%rho(i) + 1
    end do
    !$omp target exit data map(from: g%rho)
    !$omp target exit data map(delete: g)
    ok = all(g%rho == 2)
    deallocate(g%rho)
  end function

  ! Allocatable components go with their record.
  logical function deep() result(ok)
    type(particles) :: p
    integer :: i
    p%dt = 2
    allocate(p%x(n), p%v(n), source=1d0)
    !$omp target teams distribute parallel do map(p)
    do i = 1, n
      p%x(i) = p%x(i) + p%dt * p%v(i)
      p%v(i) = p%v(i) / 2
    end do
    ok = all(p%x == 3) .and. all(p%v < 1)
  end function

  logical function one_member_updated() result(ok)
    type(particles) :: p
    integer :: i
    p%dt = 1
    allocate(p%x(n), source=0d0)
    !$omp target enter data map(to: p)
    p%dt = 2
    !$omp target update to(p%dt)
    !$omp target teams distribute parallel do
    do i = 1, n
      p%x(i) = p%x(i) + p%dt
    end do
    !$omp target update from(p%x)
    ok = all(p%x == 2)
    !$omp target exit data map(release: p)
  end function

  logical function with_mapper() result(ok)
    type(vector) :: a
    integer :: i
    a%length = n
    allocate(a%at(n), source=1d0)
    !$omp target teams distribute parallel do map(a)
    do i = 1, a%length
      a%at(i) = a%at(i) + 1
    end do
    ok = all(a%at == 2)
    deallocate(a%at)
  end function

  subroutine release(o)
    type(owner), intent(inout) :: o
    !$omp target exit data map(delete: o%v)
    deallocate(o%v)
  end subroutine

  logical function finalised() result(ok)
    type(owner) :: o
    real(8) :: total
    integer :: i
    allocate(o%v(n), source=1d0)
    total = 0
    !$omp target enter data map(to: o%v)
    !$omp target teams distribute parallel do reduction(+: total) map(to: o%v)
    do i = 1, n
      total = total + o%v(i)
    end do
    ok = total == n
  end function

  logical function some_members() result(ok)
    type(fixed) :: f
    integer :: i
    f%given = 2
    f%visits = 1
    !$omp target teams distribute parallel do map(to: f%given) map(from: f%found)
    do i = 1, n
      f%found(i) = f%given(i)
    end do
    ok = all(f%found == 2) .and. f%visits == 1
  end function

  logical function patches() result(ok)
    type(grid), allocatable :: g(:)
    real(8), pointer :: rho(:)
    integer :: i, k
    allocate(g(3))
    do k = 1, 3
      allocate(g(k)%rho(n), source=1d0)
      rho => g(k)%rho
      !$omp target enter data map(to: rho)
    end do
    do k = 1, 3
      associate (here => g(k)%rho)
        !$omp target teams distribute parallel do
        do i = 1, n
          here(i) = here(i) + k
        end do
      end associate
    end do
    ok = .true.
    do k = 1, 3
      rho => g(k)%rho
      !$omp target exit data map(from: rho)
      ok = ok .and. all(rho == k + 1)
      deallocate(g(k)%rho)
    end do
  end function
end module

program main
  use derived_types_cases
  logical :: ok(8)
  ok = [with_methods(), record_then_member(), deep(), one_member_updated(), with_mapper(), finalised(), some_members(), patches()]
  print *, ok
  if (.not. all(ok)) stop 1
end program
