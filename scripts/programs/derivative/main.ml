type formula =
  | Constant of int
  | Unknown
  | Sum of formula * formula
  | Product of formula * formula

let add left right =
  match (left, right) with
  | Constant 0, other | other, Constant 0 -> other
  | _ -> Sum (left, right)

let multiply left right =
  match (left, right) with
  | Constant 0, _ | _, Constant 1 -> left
  | _, Constant 0 | Constant 1, _ -> right
  | _ -> Product (left, right)

let rec polynomial shift degree =
  if degree = 0 then Constant 1
  else multiply (add Unknown (Constant (shift + degree))) (polynomial shift (degree - 1))

let rec derivative = function
  | Constant _ -> Constant 0
  | Unknown -> Constant 1
  | Sum (left, right) -> add (derivative left) (derivative right)
  | Product (left, right) ->
      add (multiply (derivative left) right) (multiply left (derivative right))

let rec value x = function
  | Constant value -> value
  | Unknown -> x
  | Sum (left, right) -> value x left + value x right
  | Product (left, right) -> value x left * value x right

let () =
  let sum = ref 0 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let formula = ref (polynomial (each mod 10) 8) in
    for _ = 1 to 5 do
      formula := derivative !formula
    done;
    sum := !sum + value 2 !formula
  done;
  Printf.printf "%d\n" !sum
