type heap = Nothing | Fork of int * heap * heap

let rec merged one other =
  match (one, other) with
  | Nothing, rest | rest, Nothing -> rest
  | Fork (time, _, _), Fork (rival, _, _) when rival < time -> merged other one
  | Fork (time, left, right), _ -> Fork (time, merged right other, left)

let scheduled heap time = merged heap (Fork (time, Nothing, Nothing))
let delay seed = seed * 7919 mod 10007

let () =
  let heap = ref Nothing in
  for each = 1 to 10000 do
    heap := scheduled !heap (delay each)
  done;
  for each = 1 to int_of_string Sys.argv.(1) do
    match !heap with
    | Fork (time, left, right) -> heap := scheduled (merged left right) (time + delay each)
    | Nothing -> ()
  done;
  Printf.printf "%d\n" (match !heap with Fork (time, _, _) -> time | Nothing -> 0)
