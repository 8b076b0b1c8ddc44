! Items that a kernel maps and does not use.
module fields
  type mesh_type
    integer :: n
    real(8), allocatable :: vol(:), area(:)
    real(8) :: origin(3)
  end type
contains
  subroutine plain(a, b, c, n)
    integer :: n, i
    real :: a(n), b(n), c(:)
    !$omp target teams distribute parallel do map(from: a) &
    ! want unused-map B; unused-map c
    !$omp& map(to: B(1:n), c)
    do i = 1, n
      a(i) = 0
    end do
  end subroutine

  subroutine components(mesh)
    type(mesh_type) :: mesh
    integer :: i
    ! want unused-map mesh%area; unused-map mesh%origin
    !$omp target teams distribute parallel do map(mesh%vol) map(to: mesh%n, mesh%area, mesh%origin)
    do i = 1, mesh%n
      mesh%vol(i) = 1
    end do
  end subroutine

  subroutine all_used(mesh, a, p, text, out)
    type(mesh_type) :: mesh
    real(8), allocatable :: a(:)
    real(8), pointer :: p(:)
    character(len=*) :: text
    real(8) :: out(4)
    interface
      subroutine elsewhere(x)
        !$omp declare target
        real(8) :: x(:)
      end subroutine
    end interface
    !$omp target map(to: mesh, mesh%vol, a, text) map(from: out)
    out(1) = mesh%vol(1) + mesh%n
    out(2) = a(1)
    out(3) = len_trim(text)
    !$omp end target
    !$omp target teams distribute parallel do map(to: mesh%area, p)
    do i = 1, 4
      call elsewhere(p)
      call elsewhere(mesh%area)
    end do
  end subroutine

  ! A kernel needs the descriptor to ask about an array, and only a map brings that.
  subroutine inquiries(a, p, n)
    real, allocatable :: a(:)
    real, pointer :: p(:)
    integer :: n
    !$omp target map(to: a, p) map(from: n)
    n = size(a)
    if (associated(p)) n = 0
    !$omp end target
  end subroutine

  subroutine listed_twice(a, b, s)
    real :: a(8), b(:), s
    integer :: i
    !$omp target teams distribute parallel do map(alloc: a) map(to: a, b(1:4)) map(from: b(1:4)) &
    !$omp& reduction(+: s) map(tofrom: s)
    do i = 1, 4
      s = s + a(i)
      b(i) = 2 * b(i)
    end do
  end subroutine

  subroutine whole_common_block
    real :: x, y
    common /state/ x, y
    !$omp target map(/state/)
    y = x
    !$omp end target
  end subroutine
end module
