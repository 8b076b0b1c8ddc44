! Each shares comment lists who does what in the next kernel.
module kernels
contains
  subroutine combined(a, n, s)
    real :: a(n, n)
    ! shares: iterate "teams, threads"; reduction chosen "threads"; reduction chosen "teams"
    !$omp target teams distribute parallel do collapse(2) reduction(+: s)
    do j = 1, n
      do i = 1, n
        s = s + a(i, j)
      end do
    end do
    ! shares: iterate "teams"
    !$omp target teams distribute
    do j = 1, n
      a(:, j) = 0
    end do
    ! shares: iterate "teams"; iterate "threads"
    !$omp target teams distribute
    do j = 1, n
      !$omp parallel do
      do i = 1, n
        a(i, j) = 0
      end do
    end do
    ! shares: iterate "teams"; iterate "threads"
    !$omp target teams distribute
    do j = 1, n
      if (a(1, j) > 0) then
        !$omp parallel do
        do i = 1, n
          a(i, j) = 0
        end do
      end if
    end do
    ! shares: iterate "threads"
    !$omp target
    do j = 1, n
      !$omp parallel do
      do i = 1, n
        a(i, j) = 0
      end do
    end do
    !$omp end target
    ! shares: iterate "threads"
    !$omp target
    a(1, :) = 1
    !$omp parallel do
    do i = 1, n
      a(i, 2) = a(1, i)
    end do
    !$omp end target
    ! shares: iterate "teams, threads"
    !$omp target teams loop
    do j = 1, n
      a(1, j) = 0
    end do
  end subroutine
end module

subroutine external_one(a, n, s)
  real :: a(n)
  logical :: never
  ! shares: iterate "threads"; last chosen "threads"
  !$omp target map(s)
  !$omp parallel do lastprivate(s)
  do i = 1, n
    s = a(i)
  end do
  !$omp end target
  ! shares: parallel alone; iterate "threads"; single chosen "threads"; master chosen "threads"
  !$omp target parallel num_threads(1)
  !$omp workshare
  a = 1
  s = 2
  !$omp end workshare
  !$omp master
  a(1) = 0
  !$omp end master
  !$omp end target parallel
  never = .false.
  if (never) then
    ! shares:
    !$omp target simd
    do i = 1, n
      a(i) = 0
    end do
  end if
end subroutine

subroutine bound(x) bind(c, name="Bound_In_C")
  ! shares:
  !$omp target map(x)
  x = 1
  !$omp end target
end subroutine

program main
  call inner
contains
  subroutine inner
    ! shares: teams alone
    !$omp target teams num_teams(1)
    x = 1
    !$omp end target teams
  end subroutine
end program
