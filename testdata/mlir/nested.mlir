// A kernel that goes back to the host, which launches a kernel again. No compiler
// accepts this in source. Every name and constant says to which side it belongs.
module attributes {
  llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true,
  omp.requires = #omp<clause_requires reverse_offload>, fir.target_cpu = "gfx90a"
} {
  func.func private @host_report(!fir.ref<i32>)

  func.func @device_helper(%x: !fir.ref<i32>) attributes {
    omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>
  } {
    %parent = arith.constant 1 : i32
    %map = omp.map.info var_ptr(%x : !fir.ref<i32>, i32) map_clauses(to) capture(ByRef) -> !fir.ref<i32> {name = "x"}
    omp.target device(%parent : i32) map_entries(%map -> %back : !fir.ref<i32>) {
      fir.call @host_report(%back) : (!fir.ref<i32>) -> ()
      omp.terminator
    }
    return
  }

  func.func @_QPsolve(%status: !fir.ref<i32>) attributes {
    omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>
  } {
    %outer = omp.map.info var_ptr(%status : !fir.ref<i32>, i32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<i32> {name = "status"}
    omp.target map_entries(%outer -> %a : !fir.ref<i32>) {
      %outer_value = arith.constant 111119 : i32
      fir.store %outer_value to %a : !fir.ref<i32>
      %parent = arith.constant 1 : i32
      %middle = omp.map.info var_ptr(%a : !fir.ref<i32>, i32) map_clauses(always, to) capture(ByRef) -> !fir.ref<i32> {name = "status"}
      omp.target device(%parent : i32) map_entries(%middle -> %b : !fir.ref<i32>) {
        %host_value = arith.constant 999331 : i32
        fir.store %host_value to %b : !fir.ref<i32>
        fir.call @host_report(%b) : (!fir.ref<i32>) -> ()
        %inner = omp.map.info var_ptr(%b : !fir.ref<i32>, i32) map_clauses(from) capture(ByRef) -> !fir.ref<i32> {name = "status"}
        omp.target map_entries(%inner -> %c : !fir.ref<i32>) {
          %inner_value = arith.constant 222229 : i32
          fir.store %inner_value to %c : !fir.ref<i32>
          omp.terminator
        }
        omp.terminator
      }
      fir.call @device_helper(%a) : (!fir.ref<i32>) -> ()
      omp.terminator
    }
    return
  }
}
