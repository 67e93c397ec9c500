type tree = Leaf of int * char | Fork of int * tree * tree

let weight (Leaf (weight, _) | Fork (weight, _, _)) = weight

let written seed =
  String.init 20000 (fun at ->
      let each = at + 1 in
      "etaoinshrdlcumwfgypbvkjxqz".[each * (each + seed) mod 10007 mod ((each mod 26) + 1)])

let leaves text =
  let counts = Hashtbl.create 32 in
  let count letter = Option.value (Hashtbl.find_opt counts letter) ~default:0 in
  String.iter (fun letter -> Hashtbl.replace counts letter (count letter + 1)) text;
  Hashtbl.fold (fun letter weight trees -> Leaf (weight, letter) :: trees) counts []

let rec built trees =
  match List.stable_sort (fun one other -> weight one - weight other) trees with
  | left :: right :: rest -> built (rest @ [ Fork (weight left + weight right, left, right) ])
  | trees -> List.hd trees

let rec add_codes codes code = function
  | Leaf (_, letter) -> Hashtbl.replace codes letter code
  | Fork (_, left, right) ->
      add_codes codes (code ^ "0") left;
      add_codes codes (code ^ "1") right

let decoded root bits =
  let text = Buffer.create 16 in
  let rec walk at = function
    | Leaf (_, letter) -> Buffer.add_char text letter; walk at root
    | Fork _ when at = String.length bits -> Buffer.contents text
    | Fork (_, left, right) -> walk (at + 1) (if bits.[at] = '0' then left else right)
  in
  walk 0 root

let () =
  let sum = ref 0 in
  for seed = 1 to int_of_string Sys.argv.(1) do
    let text = written seed in
    let tree = built (leaves text) and codes = Hashtbl.create 32 and bits = Buffer.create 16 in
    add_codes codes "" tree;
    String.iter (fun letter -> Buffer.add_string bits (Hashtbl.find codes letter)) text;
    if decoded tree (Buffer.contents bits) = text then sum := !sum + Buffer.length bits
  done;
  Printf.printf "%d\n" !sum
