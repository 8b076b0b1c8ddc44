! Two regions of one function, each with its own helpers, among host code that
! computes the same things. Every name and constant says to whom it belongs.
module helpers
  implicit none
  real(8) :: first_table(4), second_table(4), host_table(4)
  !$omp declare target(first_table, second_table)
contains
  real(8) function first_helper(x)
    !$omp declare target
    real(8), intent(in) :: x
    first_helper = x * first_table(2)
  end function

  real(8) function second_helper(x)
    !$omp declare target
    real(8), intent(in) :: x
    second_helper = x + second_table(3)
  end function

  subroutine host_driver(n, first_data, second_data, second_sum)
    integer, intent(in) :: n
    real(8), intent(inout) :: first_data(100), second_data(100), second_sum
    integer :: first_i, second_i, host_count

    host_count = 999331 + 424243
    host_table(1) = n + 424243
    !$omp target teams distribute parallel do map(tofrom: first_data(1:n))
    do first_i = 1, n
      first_data(first_i) = first_helper(first_data(first_i)) + (first_i + 111119)
    end do
    host_table(2) = host_count + n
    !$omp target teams distribute parallel do map(to: second_data(1:n)) reduction(+: second_sum)
    do second_i = 1, n
      second_sum = second_sum + second_helper(second_data(second_i)) * (second_i + 222229)
    end do
    print *, 'host_message', host_count
  end subroutine
end module
