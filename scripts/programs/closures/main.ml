let square x = x *. x
let composed outer inner x = outer (inner x)

let curve_of seed =
  let slope = float (seed mod 5) and offset = float (seed mod 3) in
  let line x = slope *. x +. offset in
  let curve = composed square line in
  if seed mod 2 = 0 then curve else composed line curve

let area curve =
  let sum = ref 0. in
  for strip = 0 to 999 do
    sum := !sum +. curve ((float strip +. 0.5) *. 0.001)
  done;
  !sum *. 0.001

let () =
  let sum = ref 0. in
  for each = 1 to int_of_string Sys.argv.(1) do
    sum := !sum +. area (curve_of each)
  done;
  Printf.printf "%.0f\n" (floor !sum)
