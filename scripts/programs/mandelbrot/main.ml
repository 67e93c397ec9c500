let escape real imaginary =
  let x = ref 0. and y = ref 0. and count = ref 0 in
  while !count < 200 && !x *. !x +. !y *. !y <= 4. do
    let next = !x *. !x -. !y *. !y +. real in
    y := 2. *. !x *. !y +. imaginary;
    x := next;
    incr count
  done;
  !count

let () =
  let size = int_of_string Sys.argv.(1) and sum = ref 0 in
  let scaled pixel = 3. *. float pixel /. float size in
  for row = 1 to size do
    for column = 1 to size do
      sum := !sum + escape (scaled column -. 2.) (scaled row -. 1.5)
    done
  done;
  Printf.printf "%d\n" !sum
