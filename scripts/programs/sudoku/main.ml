let puzzle seed =
  Array.init 81 (fun cell ->
      let row = cell / 9 in
      let digit = ((row * 3) + (row / 3) + cell + seed) mod 9 in
      if (cell + seed) * (cell + 5) * 37 mod 101 < 62 then 0 else digit + 1)

let fits grid cell (digit : int) =
  let column = cell mod 9 in
  let corner = cell - (cell mod 27) + column - (column mod 3) in
  let rec from step =
    step = 9
    || grid.(cell - column + step) <> digit
       && grid.((step * 9) + column) <> digit
       && grid.(corner + (step / 3 * 9) + (step mod 3)) <> digit
       && from (step + 1)
  in
  from 0

let rec solve grid cell =
  cell = 81 || if grid.(cell) > 0 then solve grid (cell + 1) else attempt grid cell 1

and attempt grid cell digit =
  if digit > 9 then false
  else if fits grid cell digit && (grid.(cell) <- digit; solve grid (cell + 1)) then true
  else (grid.(cell) <- 0; attempt grid cell (digit + 1))

let () =
  let sum = ref 0 in
  for seed = 1 to int_of_string Sys.argv.(1) do
    let grid = puzzle seed in
    ignore (solve grid 0);
    sum := !sum + Array.fold_left (fun numeral x -> (numeral * 10) + x) 0 (Array.sub grid 0 9)
  done;
  Printf.printf "%d\n" !sum
