! Accumulation by many threads.
module sums
  type totals
    real(8) :: mass, energy
  end type
contains
  subroutine dot(a, b, s)
    real(8) :: a(:), b(:), s
    integer :: i
    ! want missing-reduction s
    !$omp target teams distribute parallel do map(to: a, b) map(tofrom: s)
    do i = 1, size(a)
      s = s + a(i) * b(i)
    end do
  end subroutine

  subroutine largest(a, m)
    real, allocatable :: a(:,:)
    real :: m
    integer :: i, j
    ! want missing-reduction m
    !$omp target teams distribute parallel do collapse(2) map(to: a) map(m)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        m = max(m, abs(a(i, j)))
      end do
    end do
  end subroutine

  subroutine across_teams_only(a, n, s)
    integer :: n, i, j
    real :: a(n, n), s
    ! want missing-reduction s
    !$omp target teams distribute map(to: a) map(s)
    do j = 1, n
      !$omp parallel do reduction(+: s)
      do i = 1, n
        s = s + a(i, j)
      end do
    end do
  end subroutine

  subroutine every(a, n, ok)
    integer :: n, i
    real :: a(n)
    logical :: ok
    ! want missing-reduction ok
    !$omp target teams distribute parallel do map(to: a) map(ok)
    do i = 1, n
      ok = ok .and. a(i) > 0
    end do
  end subroutine

  subroutine declared(a, n, s, z, bins, ok)
    integer :: n, i, bins(4)
    real :: a(n), s
    complex :: z
    logical :: ok
    !$omp target teams distribute parallel do map(to: a) reduction(+: s, z, bins) reduction(.and.: ok)
    do i = 1, n
      s = s + a(i)
      z = z + a(i)
      bins(1) = bins(1) + 1
      ok = ok .and. a(i) > 0
    end do
    !$omp target teams loop map(to: a) reduction(min: s)
    do i = 1, n
      s = min(s, a(i))
    end do
    !$omp target teams distribute parallel do simd map(to: a) reduction(+: s)
    do i = 1, n
      s = s + a(i)
    end do
  end subroutine

  subroutine synchronised(a, n, t)
    integer :: n, i
    real(8) :: a(n)
    type(totals) :: t
    !$omp target teams distribute parallel do map(to: a) map(t)
    do i = 1, n
      !$omp atomic
      t%mass = t%mass + a(i)
    end do
  end subroutine

  subroutine own_element(a, rows, t)
    real(8) :: a(:,:)
    real(8), pointer :: rows(:)
    type(totals), allocatable :: t(:)
    integer :: i, j
    !$omp target teams distribute parallel do
    do i = 1, size(a, 1)
      do j = 1, size(a, 2)
        rows(i) = rows(i) + a(i, j)
        t(i)%mass = t(i)%mass + a(i, j)
      end do
      call add_to(a(i, :), rows(i))
    end do
  end subroutine

  subroutine add_to(row, x)
    !$omp declare target
    real(8) :: row(:), x
    row(1) = row(1) + x
    row = row + 1
  end subroutine
end module
