let rec scan text index sum product value =
  if index = String.length text then sum + product * value
  else
    match text.[index] with
    | ' ' -> scan text (index + 1) sum product value
    | '+' -> scan text (index + 1) (sum + product * value) 1 0
    | '*' -> scan text (index + 1) sum (product * value) 0
    | digit -> scan text (index + 1) sum product (value * 10 + Char.code digit - 48)

let term each = Printf.sprintf "%d * %d" (each mod 1000) (each mod 37)

let () =
  let terms = List.init (int_of_string Sys.argv.(1)) (fun index -> term (index + 1)) in
  let text = String.concat " + " terms and sum = ref 0 in
  for _ = 1 to 100 do
    sum := scan text 0 !sum 1 0
  done;
  Printf.printf "%d\n" !sum
