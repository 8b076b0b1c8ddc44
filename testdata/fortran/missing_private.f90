! Scratch variables of many threads.
module stencils
contains
  subroutine swap(a, b, n)
    integer :: n, i
    real :: a(n), b(n), t
    ! want missing-private t
    !$omp target teams distribute parallel do
    do i = 1, n
      t = a(i)
      a(i) = b(i)
      b(i) = t
    end do
  end subroutine

  subroutine work_array(a, n)
    integer :: n, i
    real :: a(3, n), w(3)
    ! want missing-private w
    !$omp target teams distribute parallel do
    do i = 1, n
      w = 2 * a(:, i)
      a(1, i) = sum(w)
    end do
  end subroutine

  subroutine through_a_call(a, n)
    integer :: n, i
    real :: a(n), t
    ! want missing-private t
    !$omp target teams distribute parallel do
    do i = 1, n
      call square(a(i), t)
      a(i) = t
    end do
  end subroutine

  subroutine private_to_teams_only(a, n)
    integer :: n, i, j
    real :: a(n, n), t
    !$omp target teams distribute private(t)
    do j = 1, n
      ! want missing-private t
      !$omp parallel do
      do i = 1, n
        t = a(i, j)
        a(i, j) = t * t
      end do
    end do
  end subroutine

  subroutine square(x, y)
    !$omp declare target
    real :: x, y, local(2)
    local = x
    y = local(1) * local(2)
  end subroutine

  subroutine declared(a, n)
    type particle
      real :: x(3)
      real, allocatable :: history(:)
    end type
    integer :: n, i
    real, target :: a(3, n)
    real :: t, w(3), automatic(n)
    real, allocatable :: grown(:)
    real, pointer :: column(:)
    character(len=4) :: tag
    type(particle) :: p
    allocate(grown(3), p%history(3))
    !$omp target teams distribute parallel do private(t, w, automatic, grown, column, tag, p)
    do i = 1, n
      column => a(:, i)
      call square(column(1), t)
      w = t * column
      automatic(1) = w(2)
      grown = w + automatic(1)
      p%x = grown
      p%history(1) = p%x(2)
      tag = achar(i)
      column = p%history(1) + iachar(tag(1:1))
    end do
  end subroutine

  ! Loop variables, block locals and the compiler's temporaries are private without a clause.
  subroutine predetermined(a, n)
    integer :: n, i, j, k
    real :: a(n, n)
    !$omp target teams distribute parallel do
    do j = 1, n
      do i = 1, n
        if (a(i, j) < 0) exit
        call square(a(i, j) + 1, a(i, j))
      end do
      do concurrent (k = 1:n)
        a(k, j) = k
      end do
      forall (k = 1:n) a(k, j) = a(k, j) + k
      block
        real :: t(2)
        t = [a(1, j), a(2, j)]
        a(1:2, j) = t(2:1:-1)
      end block
    end do
    !$omp target teams distribute
    do j = 1, n
      do k = 1, 2
        !$omp parallel do
        do i = 1, n
          a(i, j) = a(i, j) + k
        end do
      end do
    end do
    !$omp target teams distribute
    do j = 1, n
      do k = 1, n
        if (a(k, j) < 0) exit
        a(k, j) = 0
      end do
    end do
    !$omp target teams loop
    do j = 1, n
      !$omp loop
      do i = 1, n
        do k = 1, 2
          a(i, j) = a(i, j) + k
        end do
      end do
    end do
  end subroutine
end module

module workspace
  real :: scratch
end module

subroutine renamed(a)
  use workspace, only: t => scratch
  real :: a(100)
  ! want missing-private t
  !$omp target teams distribute parallel do
  do i = 1, 100
    t = a(i)
    a(i) = t * t
  end do
  t = 0
end subroutine
