module solver
  use grid, only: wp
  implicit none
  interface
    module subroutine step(n, u)
      integer, intent(in) :: n
      real(wp), intent(inout) :: u(n)
    end subroutine

    module function heat(n, u) result(total)
      integer, intent(in) :: n
      real(wp), intent(in) :: u(n)
      real(wp) :: total
    end function
  end interface
end module
