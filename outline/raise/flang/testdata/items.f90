! Each item comment is one thing that the user should see, in order.
module meshes
  type base
    integer :: id
  end type
  type, extends(base) :: grid
    real(8), allocatable :: vol(:,:)
    real :: w(0:3)
    type(grid), pointer :: next
  end type
contains
  subroutine Step(U, v, n, mesh, p, label, handle)
    use iso_c_binding, only: c_ptr
    integer :: n, i, Shift
    real(8) :: U(n, 0:n+1), v(:), t, total
    real, pointer :: p(:)
    complex(8), allocatable :: z(:)
    character(len=*) :: label
    type(grid) :: mesh
    type(c_ptr) :: handle
    common /offsets/ Shift

    !$omp target data map(to: mesh%vol, mesh%w(1:2)) map(alloc: z) use_device_addr(v)
    ! item: z; complex(8), allocatable(:)
    ! item: mesh%vol; real(8), allocatable(:,:); to
    ! item: mesh%w(1:2); real, dimension(0:3); to; 8 bytes
    ! item: v; real(8), dimension(:); use_device
    !$omp end target data

    !$omp target teams distribute parallel do simd map(always, from: u(1:n, 2)) private(t) reduction(+: total)
    ! item: u(1:n, 2); real(8), dimension(n,0:n+1); from, always; reference
    ! item: total; real(8); to, from; reference; 8 bytes
    ! item: n; integer; copy; implicit; 4 bytes
    ! item: v; real(8), dimension(:); to, from; reference; implicit
    ! item: Shift; integer; copy; implicit; 4 bytes
    do i = 1, n
      t = v(i + shift)
      u(i, 2) = t
      total = total + t
    end do

    !$omp target map(present, to: mesh%id) map(to: label) is_device_ptr(handle) has_device_addr(p)
    ! item: p; real, pointer(:); reference
    ! item: handle; type(c_ptr); copy; 8 bytes
    ! item: label; character(len=*); to; reference
    ! item: mesh%id; integer; to, present; 4 bytes
    do i = 1, mesh%id
      p(i) = len(label)
    end do
    !$omp end target

    !$omp target teams reduction(+: total) map(total) defaultmap(to: scalar)
    ! item: total; real(8); to, from; reference; 8 bytes
    ! item: t; real(8); to; reference; implicit; 8 bytes
    total = total + t
    !$omp end target teams

    !$omp target update from(z(2:5)) if(n > 2)
    ! item: z(2:5); complex(8), allocatable(:); from
    !$omp target enter data map(to: /offsets/)
    ! item: /offsets/; common block; to; 4 bytes
    !$omp target exit data map(delete: z)
    ! item: z; complex(8), allocatable(:); delete
  end subroutine
end module
