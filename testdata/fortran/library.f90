! Without a main program, nothing is known of what the callers have mapped.
module library
  implicit none
  real(8), allocatable :: work(:)
contains
  subroutine start(n)
    integer, intent(in) :: n
    allocate(work(n))
    !$omp target enter data map(alloc: work)
  end subroutine

  subroutine square(x)
    real(8), intent(in) :: x(:)
    integer :: i
    !$omp target teams distribute parallel do map(to: x)
    do i = 1, size(x)
      work(i) = x(i)**2
    end do
  end subroutine

  subroutine add_to(y, weight)
    real(8), intent(inout) :: y(:)
    real(8), intent(in), optional :: weight(:)
    integer :: i
    !$omp target teams distribute parallel do map(present, alloc: y, work)
    do i = 1, size(y)
      y(i) = y(i) + work(i)
      if (present(weight)) y(i) = y(i) * weight(i)
    end do
  end subroutine

  real(8) function peak()
    !$omp target update from(work)
    peak = maxval(work)
  end function

  subroutine finish()
    !$omp target exit data map(delete: work)
    deallocate(work)
  end subroutine
end module
