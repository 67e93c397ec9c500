type term = Variable of int | Lambda of term | Apply of term * term
type value = Count of int | Successor | Closure of term * value list

let numeral count =
  let rec body count = if count = 0 then Variable 0 else Apply (Variable 1, body (count - 1)) in
  Lambda (Lambda (body count))

let rec evaluated scope = function
  | Variable index -> List.nth scope index
  | Lambda body -> Closure (body, scope)
  | Apply (callee, argument) -> applied (evaluated scope callee) (evaluated scope argument)

and applied callee value =
  match (callee, value) with
  | Closure (body, scope), _ -> evaluated (value :: scope) body
  | _, Count count -> Count (count + 1)
  | _ -> value

let () =
  let sum = ref 0 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let power = evaluated [] (Apply (numeral 7, numeral ((each mod 3) + 4))) in
    match applied (applied power Successor) (Count 0) with
    | Count count -> sum := !sum + count
    | _ -> ()
  done;
  Printf.printf "%d\n" !sum
