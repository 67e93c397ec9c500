let size = int_of_string Sys.argv.(1)
let strand seed = String.init size (fun at -> "acgt".[(at + 1) * (at + 1) * seed mod 10007 mod 4])

let next target above letter =
  let row = Array.make (size + 1) (above.(0) + 1) in
  for column = 0 to size - 1 do
    let change = if target.[column] = letter then 0 else 1 in
    let edge = Int.min row.(column) above.(column + 1) in
    row.(column + 1) <- Int.min (edge + 1) (above.(column) + change)
  done;
  row

let () =
  let row = String.fold_left (next (strand 7)) (Array.init (size + 1) Fun.id) (strand 11) in
  Printf.printf "%d\n" row.(size)
