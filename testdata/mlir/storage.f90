! Each way in which a mapped variable can be stored.
module state
  implicit none
  integer :: resident(8), linked(8), plain(8)
  !$omp declare target(resident)
  !$omp declare target link(linked)
contains
  subroutine globals(k)
    integer :: k
    !$omp target map(tofrom: resident, linked, plain) map(to: k)
    resident(k) = linked(k) + plain(k)
    plain(1) = linked(2)
    !$omp end target
  end subroutine

  subroutine dummies(n, fixed, assumed, label, extra)
    integer, intent(in) :: n
    real :: fixed(n), assumed(:)
    character(4) :: label
    real, optional :: extra
    integer :: i
    !$omp target teams distribute parallel do map(from: fixed) map(to: assumed, label, extra)
    do i = 1, n
      fixed(i) = assumed(i) + ichar(label(1:1))
    end do
  end subroutine

  subroutine private_beside_locals(total)
    integer :: total, grid(16, 16), copy(16, 16), i, j
    grid = 1
    !$omp target teams distribute map(to: grid) map(from: copy)
    do i = 1, 16
      do j = 1, 16
        copy(i, j) = grid(i, j) + j
      end do
    end do
    total = sum(copy)
  end subroutine
end module

subroutine in_common(lo, hi)
  implicit none
  integer :: lo, hi
  real :: p(32), q(32)
  common /fields/ p, q
  !$omp target map(to: p(lo:hi)) map(from: q(lo:hi)) if(hi > lo)
  q(lo) = p(hi)
  !$omp end target
end subroutine

program storage
  implicit none
  real, allocatable :: heap(:)
  real, pointer :: view(:)
  real, target :: pool(64)
  allocate(heap(64))
  view => pool
  !$omp parallel
  !$omp single
  !$omp target map(tofrom: heap, view) thread_limit(64)
  heap(1) = view(2)
  view(1) = heap(2) + twice(heap(3))
  !$omp end target
  !$omp end single
  !$omp end parallel
  associate (front => pool(1:8))
    !$omp target map(tofrom: front)
    front(2) = front(1)
    !$omp end target
  end associate
contains
  real function twice(x)
    !$omp declare target
    real, intent(in) :: x
    twice = 2 * x
  end function
end program
